"""Damaged specs, tables, maps and replays either play or give an `InputError`."""

import json
import random
import re
from collections import Counter
from pathlib import Path

import pytest

from engines.agents.uniform import RandomAgent
from engines.play import replay_files, replays
from engines.simulation.simulator import Setup, Simulator
from reports.output.diagnostics import diagnostics_text
from rulespec import InputError, load
from rulespec.ir.printer import game_text
from tests.support.generated_specs import spec_text
from tests.support.seeds import seed_for
from tests.support.snippets import play_at_random

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.rules"))
FILES = {
    "spec.rules": """\
players 2..3
enum Colour: red, blue
pieces Card(points: -9..9, likes[Colour]: bool = false) from "cards.csv"
board Cell(colour: Colour, height: 0..9 = 0) from "floor.map"
regions Room of Cell by colour
type Face = 1..6
table prize[2..3]: Face = (1, 2)
zone deck: bag of Card, hidden, full
zone pile[Player]: row of 4 Card, private
var at: Cell or none = a1
var die[Colour]: Face = 1
phase walking by each p:
    action walk(to: Cell):
        require adjacent(at.room, to.room) or distance(at, to) < 2 else "too far"
        draw min(1, size(deck)) from deck to pile[p] face up
        roll die[red] among prize
    then:
        at = highest(n for n in neighbours(at) by n.height, n.x)
        swap pile[p1] with pile[p2]
        tally rounds by count(c.likes[at.colour] for c in pile[p1])
        reset die
ranking p by size(pile[p])
metric rounds
measure left: size(deck)
secret hand for p in Player: pile[p] from next(p) while at != none
position late "": move [ace] from deck to pile[p1]
picture c in Cell: "@" means "us" if at == c
labels: action walk "walk" "walk to {to}"
strategy low:
    walk(c) only if c.height < 3
    by p1
    from true
    keeps at.height < 9
known strategy:low "why": when at == a1
variant v "":
    remove metric rounds
    add metric rounds
    set ace.copies = 1
case c "":
    with v
    play walk(b1) with chance ace
    expect top(pile[p1]) == ace
""",
    "cards.csv": 'Cards\nname,copies,points,red,assumed\nace,2,-1,yes,"a, guess"\nking,1,2,,\n',
    "floor.map": "layer colour: r = red, b = blue\nr r b\nr . b\n\nlayer height\n1 2 .\n0 . 3\n",
}
PIECE = re.compile(r'\w+|"[^"\n]*"|\s+|.')
ODD = [
    *'()[]{}":,.=-#\t\n\0\x1b\u201c\uff1a\u0301²٣',
    "..",
    "none",
    "p9",
    "0",
    "9" * 30,
    "[]",
    "()",
    " if ",
    " for ",
]


def lookalikes(pieces, at):
    """What else stands after the same piece, and so may get past the parser to the types."""

    def before(n):
        return pieces[n - 2 if pieces[n - 1] == " " else n - 1], pieces[n].isidentifier()

    others = [
        p for n, p in enumerate(pieces) if before(n) == before(at) and p not in (pieces[at], " ")
    ]
    return others or pieces


def damaged(rng, text):
    pieces = PIECE.findall(text) if rng.random() < 0.85 else text.splitlines(keepends=True)
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        at = rng.choice([n for n, piece in enumerate(pieces) if piece != " "])
        choice = rng.random()
        if choice < 0.7:
            pieces[at] = rng.choice(lookalikes(pieces, at))
        elif choice < 0.9:
            pieces[at : at + rng.randint(0, 1)] = [rng.choice(rng.choice([ODD, pieces]))]
        else:
            pieces[at : at + rng.randint(1, 3)] = [""]
    data = "".join(pieces).encode()
    return data if rng.random() < 0.97 else data[: rng.randrange(len(data) + 1)] + rng.randbytes(3)


def outcome(folder, seed, name, text):
    rng = random.Random(seed)
    (folder / name).write_bytes(damaged(rng, text))
    try:
        spec = load(folder / "spec.rules")
        spec.validate()
        diagnostics_text(spec.warnings())
        game_text(spec.game())
        play_at_random(spec.game(), rng, 6)
    except InputError as problem:
        assert all(each.span.line and each.cause and each.hint for each in problem.diagnostics), (
            seed
        )
        assert all(
            line.isprintable() or not line.isascii()
            for line in diagnostics_text(problem.diagnostics).split("\n")
        )
        return "refused"
    return "played"


def originals(what, seed):
    if what == "examples":
        return "spec.rules", random.Random(seed).choice(EXAMPLES).read_text()
    if what == "generated":
        return "spec.rules", spec_text(random.Random(seed), small=True)
    return what, FILES[what]


@pytest.mark.parametrize("what", ["examples", "generated", *FILES])
@pytest.mark.parametrize(
    "seeds",
    [range(120), pytest.param(range(120, 500), marks=pytest.mark.slow)],
    ids=["few", "many"],
)
def test_damaged_files(tmp_path, what, seeds):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    found = Counter(
        outcome(tmp_path, seed, *originals(what, seed)) for seed in map(seed_for, seeds)
    )
    assert found["played"] and found["refused"]


def test_damaged_replays(tmp_path, monkeypatch):
    spec = load("barnyard-roundup")
    game = spec.game()
    steps = Simulator(game, Setup(agents=(RandomAgent(), RandomAgent())), engine="reference").steps(
        0
    )
    text = json.dumps(replays.record(spec, game, list(steps)[:8]), indent=1)
    monkeypatch.chdir(tmp_path)
    found = Counter()
    for seed in map(seed_for, range(300)):
        Path("play.json").write_bytes(damaged(random.Random(seed), text))
        try:
            replays.replay(replay_files.read(Path("play.json")), spec=spec)
            found["played"] += 1
        except InputError as problem:
            found["refused"] += bool(diagnostics_text(problem.diagnostics))
    assert found["played"] and found["refused"]
