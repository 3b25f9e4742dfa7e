"""Random, well-typed specs, which between them use every construct in every place.

Most play on for many steps. Each is given, independently, a chance of being careless in one way:
unguarded steps that can fault, a player who can be stuck, pieces made and destroyed, or checks
that can be false.
"""

import random
import re
from dataclasses import replace
from pathlib import Path

from hypothesis import strategies

from rulespec import Spec, loads
from tests.support.generated_asks import narrowed_parameter
from tests.support.generated_expressions import KINDS, SUITS, Slot, World, Writer, ends, sort_of
from tests.support.generated_questions import possibility, questions
from tests.support.generated_statements import Author, Lines, indented
from tests.support.seeds import seed_for

_TYPES = ("0..2", "-2..1", "0..3", "bool", "Player", "Suit", "Card", "Wild", "Card or none")
_WIDE_TYPES = ("-9..9", "0..20", "1..6", "-300..300")
_ARGUMENT_TYPES = ("0..1", "-1..1", "bool", "Player", "Suit", "Card", "Wild")
_LAYOUTS = (
    'board Cell(hue: Suit) from "floor.map"',
    'board Cell(hue: Suit): squares with diagonals from "floor.map"',
    "board Cell(hue: Suit = red): 3 by 2 squares",
)
_BOARD = [
    "regions Room of Cell by hue",
    "var pawn: Cell = a1",
    "links Side between Cell",
    "links Lane(toll: 0..2 = 1) between Suit: red to green(toll=2), green to red, green to blue",
]
_WITH_PIECES = """\
define Card.bonus(more: 0..1) = this.points * more
define worth(cards: bag of Card) = sum(c.points for c in cards)
rule hand_over(giver: bag of Card, taker: bag of Card, like: bag of Card):
    for c in Card if c in like and c in giver:
        move c from giver to taker""".splitlines()
_FIRST_VALUES = {"bool": "false", "Player": "p2", "Suit": "green", "Card or none": "none"}


def specs(small: bool = False) -> strategies.SearchStrategy[Spec]:
    """Seeded, because a spec takes more draws than Hypothesis allows one example."""
    seeds = strategies.integers(0, 2**32)
    return seeds.map(lambda n: generated_spec(random.Random(seed_for(n)), small=small))


def generated_spec(rng: random.Random, *, small: bool = False) -> Spec:
    """It may have a board, whose map lies beside this file."""
    text = spec_text(rng, small=small, has_board=rng.random() < 0.3)
    return loads(text, path=Path(__file__).with_name("generated.rules"))


def spec_text(rng: random.Random, *, small: bool = False, has_board: bool = False) -> str:
    """A `small` spec has two players, and a few thousand reachable states at most."""
    world = World(rng, rng.choice([0, 0, 0, 0.04, 0.25]), rng.choice([0, 0, 0.02, 0.15]), has_board)
    writer = Writer(world, depth=1 if small else 2)
    lines = _components(world, small) + _variables(world, small) + _zones(world, small)
    asking = world.maybe(0.25)
    lines += _defines(writer.without("actor", "ranking", *["phase"] * asking))
    phases = tuple(f"stage{n}" for n in range(rng.randint(1, 2 if small else 3)))
    author = Author(writer, phases, world.maybe(0.35), world.maybe(0.4), 1 if small else 2)
    plain = replace(author, rules=[]) if asking else author
    author = (
        replace(author, writer=writer.without("actor", "phase", "ranking"), asks=True)
        if asking
        else author
    )
    lines += _rules(author, rng.randint(0, 1 if small else 3))
    lines += _automatic(author, "setup", may_end=False)
    for name in phases:
        lines += _phase(author, name, 2 if small else 3)
    lines += _automatic(author, "upkeep", may_end=True)
    lines += questions(plain, lines)
    lines = _with_sight(writer, lines) if world.maybe(0.2) else lines
    lines += possibility(plain.writer) if world.maybe(0.25) else []
    return "\n".join(lines) + "\n"


def _components(world: World, small: bool) -> Lines:
    rng = world.rng
    copies = rng.choice([(1, 1, 1), (2, 0, 1)]) if small else [rng.randint(1, 4) for _ in KINDS]
    kinds = [
        f"{n} {kind}(points={rng.randint(-3, 3)}, suit={rng.choice(SUITS)}, {rng.choice(SUITS)}=2, "
        f"serial={serial})"
        for n, kind, serial in zip(copies, KINDS, (2, 3, 1), strict=True)
    ]
    kinds[0] += f": define bonus(more: 0..1) = more + {rng.randint(-2, 2)}"
    prices = ", ".join(f"({rng.randint(-4, 4)}, {rng.randint(-4, 4)})" for _ in range(3))
    return [
        'game "Generated"',
        f"players {2 if small else rng.choice(['2', '2..4', '3'])}",
        "enum Suit: red, green, blue",
        *indented(
            "pieces Card(points: -3..3, suit: Suit, likes[Suit]: 0..2 = 1, serial: 0..3 = 0)", kinds
        ),
        rng.choice(["subset Wild of Card: ace, cat", "subset Wild: c in Card if c != bee"]),
        f"option goal: 1..3 = {rng.randint(1, 3)}",
        f"table prices[Suit][1..2]: -4..4 = ({prices})",
        "type Face = 0..2",
        "table faces[1..3]: Face = (1 = 0, 2 = 2, 3 = 2)",
        *([rng.choice(_LAYOUTS), *_BOARD] if world.has_board else []),
        *indented('ambiguity dispute "Which?"', ['reading strict "A"', 'reading loose "B"']),
        *indented('variant far "A distant goal"', ["set goal = 3, faces[2] = 1"]),
    ]


def _visibility(world: World, indices: tuple[str, ...]) -> str:
    private = ["private"] * 2 * (indices[:1] == ("Player",))
    others = ["seen by others"] * bool(private)
    return world.rng.choice(["public", "public", "hidden", "seen by p2", *others, *private])


def _with_sight(writer: Writer, lines: Lines) -> Lines:
    """One variable or zone is seen by a test, which no unseen action may go with."""
    at = writer.pick([n for n, line in enumerate(lines) if line.startswith(("var x", "zone "))])
    line = lines[at].replace("[Player]", "[owner in Player]")
    inner = writer.binding("owner", "Player") if "owner" in line else writer
    test = inner.binding("viewer", "Player").value("bool")
    who = writer.pick([f"({inner.value('Player')})", f"viewer if viewer == turn or {test}"])
    if writer.world.is_stacked and line.startswith("zone deck"):
        return lines  # Only a hidden bag has a top.
    lines[at] = re.sub(r", (public|private|hidden|seen by \w+)", f", seen by {who}", line)
    return [each.replace("unseen action", "action") for each in lines]


def _heading(slot: Slot) -> str:
    return slot.name + "".join(f"[{index}]" for index in slot.indices)


def _variables(world: World, small: bool) -> Lines:
    rng = world.rng
    world.variables += [Slot("turn", (), "Player"), Slot("level", (), rng.choice(_TYPES[:2]))]
    for _ in range(1 if small else rng.randint(2, 5)):
        shapes = [(), (), ("Player",), ("Player",), ("Wild",), ("Player", "-1..0"), ("bool",)]
        indices = rng.choice(shapes[:3] if small else shapes)
        types = ("bool", "Wild") if small and indices else _TYPES + _WIDE_TYPES * (not small)
        world.variables.append(Slot(world.fresh("x"), indices, rng.choice(types)))
    lines = []
    for slot in world.variables:
        first = rng.randint(*ends(slot.type)) if ".." in slot.type else None
        value = _FIRST_VALUES.get(slot.type, "cat") if first is None else first
        seen = "public" if slot.name == "turn" else _visibility(world, slot.indices)
        lines.append(f"var {_heading(slot)}: {slot.type} = {value}, {seen}")
    return lines


def _zones(world: World, small: bool) -> Lines:
    rng = world.rng
    capacity = 2 if small else rng.randint(2, 5)
    others = [
        Slot("hand", ("Player",), "bag"),
        Slot("pile", (), "row", capacity),
        Slot("rack", ("Player",), "row", 1 if small else capacity),
        Slot("pot", () if small else ("Wild",), "bag"),
    ]
    world.zones += [Slot("deck", (), "bag"), *rng.sample(others, 1 if small else rng.randint(2, 4))]
    lines, counts = [], []
    for slot in world.zones:
        shape = f"row of {slot.capacity}" if slot.capacity else "bag of"
        seen = _visibility(world, slot.indices) + ", full" * (slot.name == "deck")
        if slot.name == "deck":
            world.is_stacked = seen.startswith("hidden") and world.maybe(0.5)
        lines.append(f"zone {_heading(slot)}: {shape} Card, {seen}")
        each = f"sum({slot.name}[i][c] for i in {slot.indices[0]})" if slot.indices else None
        counts.append(each or f"{slot.name}[c]")
    return [*lines, f"define in_play(c: Card) = {' + '.join(counts)}"]


def _parameters(writer: Writer, most: int) -> tuple[Writer, list[str], tuple[str, ...]]:
    world = writer.world
    types = tuple(world.rng.choices(_ARGUMENT_TYPES, k=world.rng.randint(0, most)))
    declared = []
    for type_ in types:
        writer = writer.binding(name := world.fresh("a"), sort_of(type_))
        declared.append(f"{name}: {type_}")
    return writer, declared, types


def _defines(writer: Writer) -> Lines:
    world, lines = writer.world, []
    for _ in range(world.rng.randint(1, 3)):
        name, sort = world.fresh("f"), writer.pick(["number", "number", "bool", "Card", "Player"])
        inner, declared, types = _parameters(writer, 2)
        lines.append(f"define {name}({', '.join(declared)}) = {inner.value(sort)}")
        world.defines.append((name, types, sort))
    if writer.zone("row"):
        lines.append(
            "define bottom(cards: row of Card) = cards[1].points if size(cards) > 0 else 0"
        )
    return [*lines, *_WITH_PIECES]


def _rules(author: Author, count: int) -> Lines:
    lines = []
    for _ in range(count):
        name = author.writer.world.fresh("r")
        inner, declared, types = _parameters(author.writer, 2)
        gives = inner.pick([None, "", "bool", "Card"])
        name += f"_{gives}" if gives else ""
        body = (within := replace(author, writer=inner, nesting=1, gives=gives)).block(2)
        bound = ""
        if inner.world.maybe(0.3):
            again = [
                *map(inner.below.of_type, types),
                "true" if inner.world.reckless() else "false",
            ]
            body.insert(inner.pick([0, len(body)]), f"if again: {name}({', '.join(again)})")
            declared, types, bound = (
                [*declared, "again: bool"],
                (*types, "bool"),
                ", at most 2 deep",
            )
        body += [within.jump()] if gives else []
        lines += indented(f"rule {name}({', '.join(declared)}){bound}", body)
        author.rules.append((name, types))
    if count and (world := author.writer.world).maybe(0.5):
        name, (inner, declared, types) = world.fresh("r"), _parameters(author.writer, 1)
        for owner in world.rng.sample([*KINDS, "Wild", "Card"], world.rng.randint(1, 2)):
            body = replace(author, writer=inner.binding("this", "Card"), nesting=0).block(1)
            lines += indented(f"rule {owner}.{name}({', '.join(declared)})", body)
        author.rules.append((f".{name}", types))
    return lines


def _automatic(author: Author, name: str, *, may_end: bool) -> Lines:
    writer, body = author.writer, author.block(2)
    if may_end:
        test = writer.pick(["size(deck) == 0", "size(deck) == 0 and level == 1"])
        test += writer.pick(["", f" and {writer.value('bool')}", " and turn == p2"])
        body += indented(f"if {test}", ["end"])
    return indented(f"phase {name}", [*body, f"goto {author.target()}"])


def _phase(author: Author, name: str, most_actions: int) -> Lines:
    writer, world = author.writer, author.writer.world
    if name != "stage0" and world.maybe(0.4):
        inner = replace(author.binding("seat", "Player"), nesting=0, phases=())
        if world.maybe(0.4):
            return _all_at_once(author, replace(inner, writer=inner.writer.without("actor")), name)
        action = _action(inner, may_stick=False, leaves=False)
        then = indented("then", [*author.block(1), *author.ensure(), "goto upkeep"])
        return indented(f"phase {name} by each seat", action + then)
    lines = []
    for _ in range(world.rng.randint(1, most_actions)):
        lines += _action(author, may_stick=True, leaves=True)
    if world.maybe(0.9):
        lines += _stirring(author)
    actor = writer.pick(["turn", "turn", writer.without("actor").value("Player")])
    return indented(f"phase {name} by {actor}", lines)


def _all_at_once(author: Author, inner: Author, name: str) -> Lines:
    world, lines = author.writer.world, []
    for _ in range(1 + world.maybe(0.2)):
        lines += _action(inner, may_stick=False, leaves=False)
    test = inner.writer.value("bool")
    may_read_phase = re.search(r"\b(phase|wins|score)\b|\w\d\(", test)
    test = f" if {test}" if world.maybe(0.5) and not may_read_phase else ""
    picks = [
        f"for who in Player if {action}[who]: reveal {parameter}[who]"
        for action, parameter in re.findall(r"(?m)^action (\w+)\((\w+)", "\n".join(lines))
        if parameter != "secret"
    ]
    then = indented("then", [*picks, *author.block(1), *author.ensure(), "goto upkeep"])
    return indented(f"phase {name} by all seat{test}", lines + then)


def _stirring(author: Author) -> Lines:
    """An action that really changes the state, which random statements often fail to do."""
    writer, world = author.writer, author.writer.world
    variable = writer.pick(world.variables[2:])
    body = [f"require {writer.pick(['mood != level', 'mood != level', 'mood > level'])}"]
    body += ["level = mood", *world.one(author.assign, lambda: [f"roll {writer.place(variable)}"])]
    body += author.deal() + author.ensure() + ["turn = next(turn)"]
    body.append(f"goto {writer.pick(['upkeep', author.phase()])}")
    keyword = "unseen action" if len(body) % 3 == 0 else "action"
    return indented(f"{keyword} stir(mood: {world.variables[1].type})", body)


def _action(author: Author, *, may_stick: bool, leaves: bool) -> Lines:
    world = author.writer.world
    writer, declared, _ = _parameters(author.writer, 2)
    guard, body = [], []
    if may_stick and len(declared) < 2 and world.maybe(0.4):
        writer, narrowed = narrowed_parameter(writer)
        declared.append(narrowed)
    if world.maybe(0.3):
        source, slot = author.writer.below.zone()
        declared.append(f"cards: handful of {source}")
        guard.append(f"require size(cards) <= {1 if slot.capacity else 2}")
        guard.append("let total = worth(cards)")
        body += writer.pick([[], ["reveal cards"], ['say "{cards}, worth {total}."']])
        body.append(f"move cards from {source} to {writer.zone('bag')[0]}")
        writer = writer.binding("total", "number").binding("cards", "handful")
    for _ in range(world.rng.randint(0, 2) * may_stick):
        guard.append(f"require {writer.value('bool')}" + writer.pick(["", ' else "not now"']))
    body += replace(author, writer=writer).block(3)
    if leaves:
        body += writer.pick([[], ["turn = next(turn)"]])
        body += writer.pick([[], ["goto upkeep"], ["goto upkeep"], [f"goto {author.phase()}"]])
    declared = [writer.pick(["", "", "secret "]) + each for each in declared]
    return indented(f"action {world.fresh('act')}({', '.join(declared)})", guard + body)
