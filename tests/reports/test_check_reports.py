"""What `check` tells a reader beyond its verdicts."""

import json
from dataclasses import replace

import pytest

import rulespec
from engines.chance import first_outcome
from engines.reference import Reference
from engines.steps import Move
from properties.checker import Checker
from properties.checking.conclusions import Conclusion
from properties.checking.worker import _conclusion
from properties.hunts.breaches import walk
from properties.hunts.witnesses import replay_witnesses
from properties.proofs.obstacles import _denies_one_state
from properties.slices import causing_steps
from properties.verdicts import CheckReport, Finding
from reports.commands.check import check_json, check_text
from reports.commands.simulate import simulation_text
from reports.stories.findings import finding_lines
from reports.stories.tabletop import table_lines
from reports.stories.words import Words
from rulespec import Configuration, ir
from rulespec.lint.switched_off import sites_in_play
from variants import simulate

SHOP = """players 2
var turn: Player = p1
var price: 0..9 = 1
var debt: 0..9 = 0
var purse: 0..9 = 3
var noise: 0..99 = 0
phase playing by turn:
    action wait:
        noise += 1
        turn = next(turn)
    action inflate: price += 4
    action borrow:
        let owed = price
        debt = owed
    action pay:
        require noise > 0
        purse -= debt
        end
    action gloat:
        ensure solvent: debt < purse
invariant modest: debt < 5 or noise < 11
"""
WAIT, INFLATE, BORROW, PAY, GLOAT = range(5)


@pytest.mark.parametrize("last", [PAY, GLOAT, WAIT])
def test_a_story_tells_the_steps_that_caused_the_violation(last):
    game = rulespec.loads(SHOP).game()
    steps = [(engine := Reference(game)).start()]
    for action in [*[WAIT] * 2, INFLATE, *[WAIT] * 2, BORROW, *[WAIT] * 6, last]:
        steps.append(engine.step(steps[-1].after, Move(action, ()), first_outcome))
    finding = Finding(tuple(steps), steps[-1].breaches[0])
    assert causing_steps(game, finding, 9) == [3, 6]
    text = "\n".join(finding_lines(Words(game), finding))
    assert "3. Player 1: inflate" in text and "6. Player 1: borrow" in text
    assert "(2 other steps)" in text and "on steps 3 and 6." in text


def test_indexed_boards_are_drawn_as_far_as_the_reader_sees_them():
    game = rulespec.loads(
        "players 2\nboard Cell: 3 by 2 squares\nvar stone[Cell]: Player or none = none\n"
        "var ship[Player][1..3][1..3]: 0..9 = 0, private\n"
        "phase setting:\n    stone[b2] = p2\n    ship[p1][1][3] = 7\n    end\n"
    ).game()
    engine = Reference(game)
    state = engine.step(game.initial, None, first_outcome).after
    board = ["Stone:", "   a  b  c", " 1 .  .  .", " 2 .  p2 .", "   . none"]
    ships = ["Ship (Player 1):", "   1 2 3", " 1 . . 7", " 2 . . .", " 3 . . .", "   . 0"]
    assert table_lines(Words(game), engine, state, 0) == board + ships
    assert table_lines(Words(game), engine, state, 1) == board


@pytest.mark.parametrize(
    ("store", "rows"),
    [
        ("grid[row][1] = 7", ["   1 2 3", " 1 . . .", " 2 7 . .", " 3 . . .", " 4 . . ."]),
        ("grid[x][1] = 7", ["   1 2 3 4", " 1 . 7 . .", " 2 . . . .", " 3 . . . ."]),
        ("grid[n][top[n]] = 7", ["   1 2 3 4", " 3 . . . .", " 2 . . . .", " 1 . 7 . ."]),
    ],
)
def test_a_grid_stands_as_the_rules_index_it(store, rows):
    name = store.split("[")[1].rstrip("]")
    game = rulespec.loads(
        "players 1\nvar grid[1..4][1..3]: 0..9 = 0\nvar top[1..4]: 1..3 = 1\n"
        f"phase setting by p1:\n    action put({name}: 1..4):\n        {store}\n        end\n"
    ).game()
    state = (engine := Reference(game)).step(game.initial, Move(0, (2,)), first_outcome).after
    assert table_lines(Words(game), engine, state, 0)[: len(rows) + 1] == ["Grid:", *rows]


SWITCHED = """players 2..3
ambiguity tips "Are there tips?":
    reading never "No"
    reading always "Yes"
var tipped: bool = false
var forgotten: bool = false
var n: 0..9 = 0
phase playing by p1:
    action tip:
        require tips == always
        tipped = true
    action cheat:
        require false else "no"
    action go:
        let is_crowded = n > 0 and players > 2
        if is_crowded: n = 1
        if tipped: n = 2
        if forgotten: forgotten = false
        tipped = false
        roll n
        if players == 2: end
        goto third
phase third:
    end
"""


@pytest.mark.parametrize(
    ("players", "off"),
    [(2, {"tip", "is_crowded", "tipped", "third"}), (3, {"tip", "tipped", "players == 2"})],
)
def test_what_only_other_rules_would_reach_is_not_in_play(players, off):
    spec = rulespec.loads(SWITCHED)
    game = spec.game(Configuration(players=players))
    in_play = {game.sites[each].name for each in sites_in_play(game, spec.declarations)}
    assert {site.name for site in game.sites} - in_play == off


def report_of(checker, check, conclusion):
    spec, game = checker.spec, checker.game
    return CheckReport(spec, (game,), (conclusion.result(spec, game, check),))


def test_it_says_what_became_of_each_witness(tmp_path):
    plays = {"good": ["inflate", "borrow", "wait", "pay"], "idle": ["wait"], "bad": ["pay"]}
    for name, moves in plays.items():
        saved = {"format": 1, "players": 9, "plays": [{"steps": [{"move": m} for m in moves]}]}
        (tmp_path / f"{name}.json").write_text(json.dumps(saved))
    lines = "".join(f'witness faults "{name}.json"\n' for name in plays)
    (tmp_path / "shop.rules").write_text(SHOP + lines)
    spec = rulespec.load(tmp_path / "shop.rules")
    replay_witnesses(checker := Checker(spec, spec.game(), [ir.FAULTS], seed=0))
    report = report_of(checker, ir.FAULTS, _conclusion(checker.statuses[ir.FAULTS]))
    text = " ".join(check_text(report).split())
    assert "good.json, for faults: replayed (4 steps), and led to a violation of faults." in text
    assert "idle.json, for faults: replayed (1 step), and showed nothing new." in text
    assert "could not be replayed (bad.json, step 1: `pay` is not legal here" in text
    (row,) = check_json(report)["checks"]
    assert [each["shows"] for each in row["witnesses"]] == [["faults"], [], []]
    untried = check_text(report_of(checker, ir.FAULTS, Conclusion()))
    assert untried.count("the budget ran out before it was replayed") == 3


def test_an_open_check_says_what_was_covered():
    spec = rulespec.loads(
        "players 1\nvar n: 0..999 = 0\ninvariant low: n < 900\n"
        "phase playing by p1:\n    action add: n = min(999, n + 1)\n"
    )
    low = ir.Check("invariant", "low")
    walk(checker := Checker(spec, spec.game(), [low], seed=0), 11)
    checker.tried([low], "simulation", "7 simulated games", games=7)
    report = report_of(checker, low, conclusion := _conclusion(checker.statuses[low]))
    walked = checker.graph.expanded
    covered = {"games": 7, "depth": walked, "states": walked}
    assert check_json(report)["checks"][0]["covered"] == covered
    assert f"every play of up to {walked} steps" in " ".join(check_text(report).split())
    proved = report_of(checker, low, replace(conclusion, verdict="proved"))
    assert check_json(proved)["checks"][0]["covered"] is None


def test_a_fact_that_denies_one_state_is_no_suggestion():
    spec = rulespec.loads(SHOP)
    terms = Checker(spec, spec.game(), [], seed=0).prover.terms
    a, b, c = (terms.variable(name, 0, 9) for name in "abc")
    assert _denies_one_state(terms.negate(terms.all(*(terms.equal(n, 4) for n in (a, b, c)))))
    wide = terms.variable("wide", 0, 99)
    assert _denies_one_state(terms.less(wide, 99)) and not _denies_one_state(terms.less(0, wide))
    assert not _denies_one_state(terms.implies(terms.equal(a, 4), terms.at_most(b, c)))


def test_simulate_explains_split_wins_and_a_length_that_never_varies():
    spec = rulespec.loads("players 2\ninvariant wrong: false\nphase a by p1:\n    action b: end\n")
    result = simulate(spec, games=20, jobs=1, engine="reference")
    text = " ".join(simulation_text(result).split())
    assert "half a win for each" in text and "Every finished game took 1 move." in text
    assert (result.finished, result.violations) == (20, ())
