"""The generated specs use every way into, through and out of a secret."""

import random
from itertools import pairwise, product
from typing import get_args

import pytest

from rulespec import ir, loads
from rulespec.ir.analysis import may_fault, play_code, walk
from rulespec.syntax import nodes
from tests.support.generated_secrets import spec_text
from tests.support.leak_oracle import Oracle, TooLarge
from tests.support.secret_oracle import SecretOracle

VISIBILITIES = ("public", "private", "hidden")
BAGS, ROWS, VARIABLES = ([f"{v} {shape}" for v in VISIBILITIES] for shape in ("bag", "row", "var"))
ZONES = BAGS + ROWS
FROM_ANY = ("kind", "amount of kind", "all", "handful")
FROM_ROW = ("position", "run", "top()", "top")
TRANSFERS = (*FROM_ANY, *FROM_ROW, "draw", "swap")
# These are lowered to the others, and the specs of the whole language have them.
LOWERED_AWAY = {"Ask", "Break", "Return", "Sort"}
STATEMENTS = {each.__name__ for each in get_args(nodes.Statement)} - LOWERED_AWAY

WANTED = {
    *STATEMENTS,
    *product(FROM_ANY, ZONES, ZONES),
    *product(FROM_ROW, ROWS, ZONES),
    *product(["draw"], BAGS, ZONES),
    *(each for alike in (BAGS, ROWS, VARIABLES) for each in product(["swap"], alike, alike)),
    *product(["face up"], ZONES, ROWS),
    *product(["copy", "compute"], VARIABLES, VARIABLES),
    *product(["compute"], ZONES, VARIABLES),
    *product(["add", "remove"], ZONES),
    *product(["shuffle", "turn"], ROWS),
    *product(["roll", "roll among", "reset", "+=", "-="], VARIABLES),
    *product(
        ["secret", "reveal", "reveal to", "say", "if", "require", "ranking"], ZONES + VARIABLES
    ),
    *product(["into the secret", "out of the secret"], TRANSFERS),
    *product(["into the secret", "out of the secret"], ["copy", "compute"]),
    *product(["into the secret"], ["add", "roll", "roll among", "reset", "shuffle"]),
    *product(["argument"], ["open", "secret"], ["value", "handful"]),
    *product(["argument into the secret"], ["open", "secret"]),
    *product(["parameter"], ["value", "bag", "row"]),
    *product(["players"], [2, 3]),
    *("filled then shown", "shown then moved in", "passing through", "chain"),
    *("by each", "hidden actor", "hidden audience", "hidden subject", "define"),
    *("secret for", "secret at an index", "secret of all indices"),
    *product(["seen by"], ["bag", "row", "var"], ["always", "while"], ["the secret", "another"]),
    *product(["by all"], [1, 2], [False, True]),
    *("no while", "while", "while that may fault"),
}


def parts(node):
    yield node
    for value in vars(node).values():
        for each in value if isinstance(value, tuple) else (value,):
            if isinstance(each, nodes.Node):
                yield from parts(each)


def kind_of(storage):
    shape = "var" if isinstance(storage, ir.Variable) else "row" if storage.capacity else "bag"
    return f"{storage.visibility} {shape}"


def form_of(move):
    if not (move.source and move.target):
        return "add" if move.target else "remove"
    if move.what == "kind":
        return "amount of kind" if move.amount else "kind"
    if move.what != "these":
        return move.what
    if move.piece is not move.source:
        return "handful" if move.piece.span.text.startswith(("[", "chosen")) else "kind"
    if not isinstance(move.piece, nodes.Index):
        return "top()"
    return "run" if isinstance(move.piece.index, nodes.Range) else "position"


def flows(node, read):
    """For one statement: its form, what it takes from, and what it puts into."""

    def place(expr):
        return read(expr)[:1]

    match node:
        case nodes.Move():
            yield form_of(node), place(node.source), place(node.target)
        case nodes.Draw():
            yield "draw", place(node.source), place(node.target)
        case nodes.Swap():
            yield "swap", place(node.one), place(node.other)
            yield "swap", place(node.other), place(node.one)
        case nodes.Assign(op="="):
            is_copy = isinstance(node.value, nodes.Name | nodes.Index)
            sources = place(node.value) if is_copy else read(node.value)
            yield "copy" if is_copy else "compute", sources, place(node.target)
        case nodes.Assign():
            yield node.op, [], place(node.target)
        case nodes.Roll():
            yield "roll among" if node.among else "roll", [], place(node.target)
        case nodes.Reset():
            yield "reset", [], place(node.targets[0])
        case nodes.Shuffle():
            yield "shuffle", [], place(node.zone)
        case nodes.Reveal():
            form = "turn" if node.face_up else "reveal to" if node.audience else "reveal"
            yield form, place(node.subject), []
        case nodes.Say():
            yield "say", read(node), []
        case nodes.If() | nodes.Require():
            yield type(node).__name__.lower(), read(node.condition), []
        case nodes.Ranking():
            yield "ranking", read(node), []


def written(spec, game):
    """What the parsed spec has."""
    stores, secret = {s.name: s for s in game.variables + game.zones}, game.secrets[0].storage

    def read(node):
        names = (each.name for each in parts(node) if isinstance(each, nodes.Name)) if node else ()
        return [stores[name] for name in names if name in stores and not stores[name].internal]

    for node in (part for declaration in spec.declarations for part in parts(declaration)):
        yield type(node).__name__
        for form, sources, targets in flows(node, read):
            for ends in product(*filter(None, (sources, targets))):
                yield form, *map(kind_of, ends)
                if getattr(node, "face_up", False):
                    yield "face up", *map(kind_of, ends)
            yield from [("into the secret", form)] * (secret in targets)
            yield from [("out of the secret", form)] * (secret in sources)
        match node:
            case nodes.Phase(is_simultaneous=True):
                yield "by all", len(node.actions), bool(node.condition)
            case nodes.Phase(each=True):
                yield "by each"
            case nodes.Secret(clauses=(_, *_)):
                yield "secret for"
            case nodes.Rule(keyword="rule", parameters=(only,)):
                yield "parameter", getattr(only.type, "shape", "value")


def stores_in(*code):
    found = (c for c in walk(filter(None, code)) if isinstance(c, ir.Load | ir.ZoneRef))
    return {each.variable if isinstance(each, ir.Load) else each.zone for each in found}


def is_unseen(*code):
    return any(each.visibility != "public" for each in stores_in(*code))


def events(procedure):
    """In the order of the text: what is read, and what it goes into, or None if it is shown."""
    for code in walk([procedure]):
        match code:
            case ir.Store():
                yield stores_in(code.value), code.variable, code
            case ir.Move() | ir.MoveRun() | ir.Draw() if code.source and code.target:
                yield {code.source.zone}, code.target.zone, code
            case ir.Reveal(subject=shown) | ir.Show(row=shown):
                yield stores_in(shown), None, code


def lowered(game):
    """What the lowered spec has."""
    secret = game.secrets[0]
    kept = secret.storage
    yield from [("players", game.players), ("secret", kind_of(kept))]
    for storage in (each for each in game.storages if isinstance(each.visibility, dict)):
        when = "while" if storage in [each.storage for each in game.sights] else "always"
        shape = kind_of(storage).split()[-1]
        yield "seen by", shape, when, "the secret" if storage is kept else "another"
    if kept.indices:
        yield "secret at an index" if secret.at else "secret of all indices"
    yield "while" if secret.condition else "no while"
    yield from ["while that may fault"] * bool(secret.condition and may_fault(secret.condition))
    yield from ["hidden actor"] * is_unseen(*(phase.actor for phase in game.phases))
    for code in walk(play_code(game)):
        match code:
            case ir.Call():
                yield "define"
            case ir.Reveal(subject=ir.ZoneRef(indices=at)) if is_unseen(*at):
                yield "hidden subject"
            case ir.Reveal() | ir.Show() if is_unseen(code.audience):
                yield "hidden audience"
            case ir.Procedure():
                for (taken, into, _), (read, then, _) in pairwise(events(code)):
                    yield from ["filled then shown"] * (into is kept and kept in read and not then)
                    if kept not in read:
                        yield from ["shown then moved in"] * (
                            not into and then is kept and taken == read
                        )
                        yield from ["chain"] * (into in read and then is kept)
                    elif into is kept and then not in (None, kept):
                        yield "passing through"
    for action in (action for phase in game.phases for action in phase.actions):
        fills = [code for _, into, code in events(action.procedure) if into is kept]
        for parameter in action.parameters:
            openness = "secret" if parameter.secret else "open"
            yield "argument", openness, "handful" if parameter.handful else "value"
            if parameter.locals[0] in walk(fills):
                yield "argument into the secret", openness


@pytest.mark.slow
def test_every_construct_and_pairing_is_generated():
    missing = set(WANTED)
    for seed in range(10_000):
        spec = loads(spec_text(random.Random(seed)))
        missing -= {*written(spec, spec.game()), *lowered(spec.game())}
        if not missing:
            break
    assert not missing, f"never generated: {sorted(map(str, missing))}"


def test_the_specs_are_tiny_and_about_half_fail_each_check():
    answers = []
    for seed in range(100):
        game = loads(spec_text(random.Random(seed))).game()
        assert {secret.name for secret in game.secrets} == {"kept"}
        oracle = SecretOracle(game, 80_000)
        try:
            pairs = product(game.secrets, oracle.reachable_steps())
            is_told = any(oracle.is_told(*pair) for pair in pairs)
            answers.append((is_told, Oracle(game, 80_000).shortest_leak() is not None))
        except TooLarge:
            continue
    assert len(answers) >= 95
    for failures in zip(*answers, strict=True):
        assert 30 <= sum(failures) <= 70
