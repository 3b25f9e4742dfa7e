"""With one seed, both engines play the same games."""

from dataclasses import replace

import pytest
from hypothesis import given, settings, strategies

from engines.agents.search import SearchAgent
from engines.native.codegen import source
from engines.native.codegen.unit import Features
from engines.play.loop import Opening
from engines.simulation.simulator import Ending, Simulator
from rulespec import Configuration, InputError, catalogue, limits, load
from rulespec.configuration import Choice
from tests.support import snippets
from tests.support.conformance import (
    EXAMPLES,
    assert_engines_agree,
    example,
    full_setup,
    random_setup,
)
from tests.support.generated_specs import specs
from tests.support.snippets import CARDS, automatic, game_of

ROWS = """
zone pile: row of 4 Card, hidden
zone line: row of 6 Card, public
var die: 0..3 = 0
var n: -9..9 = 0
var grid[1..3]: 0..1 = 0
metric final "At the end" = n
"""


def script(statements, *declarations):
    """Rolls a die from 0 to 3, and then runs the statements."""
    body = "roll die\n" + statements.replace("; ", "\n")
    return game_of(snippets.source(CARDS, ROWS, *declarations, automatic(body)))


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(path.stem, marks=[pytest.mark.slow] * (path.stem == "deck_builder"))
        for path in sorted(EXAMPLES.glob("*.rules"))
    ],
)
def test_examples(name):
    game = example(name)
    assert_engines_agree(game, random_setup(game, seed=7), range(5, 45))


@pytest.mark.parametrize("name", catalogue.shipped())
def test_shipped_games(name):
    game = load(name).game()
    assert_engines_agree(game, full_setup(game, max_moves=300), range(2), games=2)


@pytest.mark.slow
@pytest.mark.parametrize("name", catalogue.shipped())
def test_shipped_games_when_optimised_at_their_largest(name):
    spec = load(name)
    game = spec.game(Configuration(players=spec.player_counts()[-1]))
    assert_engines_agree(game, random_setup(game), range(6))


@pytest.mark.slow
@pytest.mark.parametrize("name", catalogue.shipped())
def test_every_variant_and_reading_of_shipped_games(name):
    spec = load(name)
    ambiguities = spec.game().ambiguities
    others = [
        Configuration(
            readings=tuple(
                Choice(a.name, a.readings[n].name) for a in ambiguities if a.readings[n:]
            )
        )
        for n in range(1, max(len(each.readings) for each in ambiguities))
    ]
    for configuration in [*(each.context for each in spec.variants), *others]:
        game = spec.game(configuration)
        assert_engines_agree(game, random_setup(game, leads=True), range(1), games=1)


def agree_on_generated(spec, is_full, is_quick):
    game = spec.game()
    setup = full_setup(game) if is_full else random_setup(game)
    assert_engines_agree(game, replace(setup, max_moves=60), range(8), games=is_quick or None)


@settings(max_examples=8)
@given(specs(), strategies.booleans(), strategies.booleans())
def test_generated_specs(spec, is_full, is_quick):
    agree_on_generated(spec, is_full, is_quick)


@pytest.mark.slow
@settings(max_examples=50)
@given(specs(), strategies.booleans(), strategies.booleans())
def test_many_generated_specs(spec, is_full, is_quick):
    agree_on_generated(spec, is_full, is_quick)


FAULTS = [
    "n = 7 + die",
    "grid[die] = 1",
    "n = 6 // die",
    "n = min(i for i in 1..3 if i < die)",
    "n = first(i for i in 1..3 if i < die)",
    "move die of two from deck to table",
    "move die - 1 of ace from deck to table",
    "add die of joker to table",
    "draw 2 + die from deck to pile",
    "draw 4 + die from deck to table",
    "draw 2 from deck to pile; move pile[die] to table",
    'draw 2 from deck to pile; say "{pile[die]}"',
    "roll n among (i for i in 1..3 if i < die)",
    "while n < die, at most 2 times:;     n += 1",
    "ensure fine: grid[die] == 0",
    "n = 1 if die < 3 and grid[die] == 0 else 0",
    "draw 2 from deck to line; n = count(line[i] == ace for i in 1..die)",
]


def test_each_kind_of_fault_ends_the_same_games_and_is_told_in_the_same_words():
    branches = [f"if which == {n}:\n    " + s.replace("; ", "\n    ") for n, s in enumerate(FAULTS)]
    game = script("\n".join(["roll which", *branches]), f"var which: 0..{len(FAULTS) - 1} = 0")
    setup, numbers = random_setup(game, leads=True), range(400)
    endings = assert_engines_agree(game, setup, numbers)["endings"]
    native, reference = Simulator(game, setup), Simulator(game, setup, engine="reference")
    which = next(each.base for each in game.variables if each.name == "which")
    met = set()
    for number in numbers:
        ours, theirs = native.steps(number)[-1], reference.steps(number)[-1]
        assert ours.breaches == theirs.breaches
        met.add((theirs.after[which], endings[number]))
    assert met == {(n, end) for n in range(len(FAULTS)) for end in (Ending.FINISHED, Ending.FAULT)}


def test_only_a_fault_in_a_check_ends_the_play():
    checks = "invariant low: die < 3", "invariant indexed: phase != over or grid[die] == 0"
    game = script("ensure odd: die != 2; add die // 3 of ace to table", *checks, "conserve Card")
    found = assert_engines_agree(game, random_setup(game, audit=True), range(40))
    assert {
        (ending, *(str(check) for check, hit in zip(game.checks, row, strict=True) if hit))
        for ending, row in zip(found["endings"], found["breached"], strict=True)
    } == {
        (Ending.FAULT, "invariant:indexed", "faults"),
        (Ending.FINISHED,),
        (Ending.FINISHED, "ensure:odd"),
        (Ending.FINISHED, "conserve:Card", "invariant:low"),
    }


def test_what_is_rewritten_for_speed_keeps_its_meaning():
    game = script(
        "draw die + 1 from deck to line; "
        "n = max(i if line[ace] > i else 0 for i in 1..3); "
        "n += count(line[i] == two for i in max(1, size(line) - 1)..size(line)); "
        "n += 1 if die > 0 and grid[die] == 0 and top(line) == ace else 0; "
        "n -= first(i for i in 0..3 if i >= die); "
        "move line[1..die] to line; move line[1..die] to pile; shuffle pile"
    )
    found = assert_engines_agree(game, random_setup(game), range(200))
    assert len(set(found["metrics"].flat)) > 3


def test_wide_numbers_and_huge_dice():
    wide = "var big: -4000000000000..4000000000000 = 0", "var far: 0..100000 = 0"
    game = script(
        "roll big; roll far among (i * i for i in -300..300); "
        "n = big * (die - 2) // -7 % 9 + far * 2000000000 % (die - 9) // 9",
        *wide,
    )
    assert not assert_engines_agree(game, random_setup(game), range(100))["endings"].any()


def test_the_deepest_nesting_compiles():
    game = script("n = " + "1 if die == 0 else " * (limits.NESTING - 20) + "2")
    assert_engines_agree(game, random_setup(game), range(9), games=9)


def handfuls(copies, requirement):
    kinds = "\n".join(f"    {copies} k{n}" for n in range(5))
    return game_of(
        f"players 2\npieces Card:\n{kinds}\nzone bag: bag of Card, public, full\n"
        "zone out: bag of Card, public\nphase only by p1:\n"
        "    action take(cards: handful of bag):\n"
        f"        require {requirement}\n        move cards from bag to out\n        end\n"
    )


def test_more_moves_than_there_is_room_for():
    game = handfuls(6, "size(cards) > 0")
    assert_engines_agree(game, random_setup(game), range(3), games=3)


def test_too_many_handfuls_are_refused_as_in_the_reference_engine(monkeypatch):
    monkeypatch.setattr(limits, "MOVES_PER_ACTION", 5000)
    game = handfuls(1000, "size(cards) == 1")
    simulator = Simulator(game, random_setup(game), games=1)
    assert simulator.engine == "native"
    with pytest.raises(InputError, match="more than 5,000 moves"):
        list(simulator.batches(range(3)))


def test_endless_play_stops_at_either_limit_and_shows_its_repeats():
    game = game_of(
        "players 2\nvar n: 0..9 = 0\nmetric goes\nphase choosing by p1:\n"
        "    action wait:\n        tally goes\n    action spin:\n        goto spinning\n"
        "phase spinning:\n    n = (n + 1) % 10\n    goto spinning\n"
    )
    found = assert_engines_agree(game, random_setup(game, audit=True, max_moves=2), range(6))
    assert set(found["endings"]) == {Ending.UNFINISHED}
    assert found["repeats"].all() and found["metrics"].max() == 2


def test_starting_from_a_position_a_state_or_an_opening():
    text = (EXAMPLES / "crow_toss.rules").read_text()
    game = game_of(text + '\nposition late "Late":\n    draw 9 from deck to farm[p1]\n')
    steps = Simulator(game, random_setup(game), engine="reference").steps(0)
    for start in game.positions[0], steps[9].after, Opening.of(game, steps[:10]), steps[-1].after:
        found = assert_engines_agree(game, full_setup(game, start=start), range(9), games=9)
        assert found["moves"].max() <= 8


def test_no_text_of_a_spec_reaches_the_c():
    game = load("barnyard-roundup").game()
    everything = Features(
        notes=True, watch=True, audit=True, agents=(SearchAgent,), strategies=True
    )
    code = source.c_source(game, everything).lower()
    assert not [word for word in ("barnyard", "crow", "farm", "burgl", "claim") if word in code]
