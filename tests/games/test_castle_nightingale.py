import re
import shutil
from collections import Counter

import pytest

import rulespec
import variants
from engines.agents.strategies import allowed_moves
from engines.play import replay_files, replays
from engines.reference import Reference
from engines.simulation.simulator import Ending
from engines.views import describe, observe
from properties.cases import run_case
from properties.checking.run import check
from rulespec import Configuration

SPEC = rulespec.load("castle-nightingale")
FOLDER = SPEC.path.parent
# Proofs take a small part of this. It is long so that a busy machine changes no verdict.
BUDGET = 900


def witness(name):
    return replays.replay(replay_files.read(FOLDER / "stalemate" / "witnesses" / f"{name}.json"))


def guard_of(game):
    return next(each for each in game.strategies if each.name == "guard")


def keeps_to_the_guard(engine, steps):
    guard = guard_of(engine.game)
    return all(allowed_moves(engine, guard, s.before, [s.move]) for s in steps if s.move)


def vases_on_floor(game, state):
    table = describe(game, state)
    return sum(table[f"vase_at[{n}]"] != "none" for n in range(1, 9))


@pytest.mark.parametrize("faces", [1, 2])
def test_each_side_has_ten_cards(faces):
    rows = [row.split(",") for row in (FOLDER / f"cards_{faces}.csv").read_text().splitlines()[1:]]
    assert Counter(side for _, copies, side, *_ in rows for _ in range(int(copies))) == {
        "p1": 10,
        "p2": 10,
    }


@pytest.mark.parametrize("path", sorted(FOLDER.glob("floors/*.map")), ids=lambda path: path.stem)
def test_a_floor_has_what_the_source_states(path):
    layers = re.split("^layer .*$", path.read_text(), flags=re.MULTILINE)[1:]
    colours, wings, marks = (layer.split() for layer in layers)
    assert Counter(wing for wing in wings if wing != ".") == dict.fromkeys("NESW", 25)
    passages = Counter(wing for wing, colour in zip(wings, colours, strict=True) if colour == "o")
    is_even = path.stem.startswith(("a", "b_even"))
    assert sorted(passages.values()) == ([2, 2, 2, 2] if is_even else [1, 2, 2, 3])
    assert sum(mark in ("*" if path.stem[0] == "a" else "*+") for mark in marks) == 8


@pytest.mark.slow
def test_an_owner_can_replace_the_floor_and_then_meet_no_cell(tmp_path):
    folder = shutil.copytree(FOLDER, tmp_path / "mine")
    floor = folder / "floors" / "a_1.map"
    floor.write_text(floor.read_text().replace("v = violet", "v = blue"))
    helpers = (folder / "cases.rules").read_text().partition("\n# Set-up")[0]
    (folder / "cases.rules").write_text(
        helpers
        + """
case no_violet "Where does the vase go?":
    with fix_1
    given:
        lay_out(b1)
        leave_one_vase
        vase_at[2] = b4
        samurai_to_move(lid_1, violet)
    play stride(room_b3)
    play stand(b4)
    play take_vase
    expect vase_at[2] == b4 if no_cell == stays else may_put(b1) and not may_put(g2)
    expect (phase == placing) == (no_cell == anywhere)
"""
    )
    spec = rulespec.load(folder / "castle_nightingale.rules")
    for reading in ("anywhere", "stays"):
        read = Configuration.from_flags(readings=[f"no_cell={reading}"])
        game, case = spec.case(spec.cases()[0], read)
        assert run_case(Reference(game), case).failure is None


def test_the_samurai_cannot_tell_which_of_this_rounds_vases_he_broke():
    game, case = SPEC.case(next(each for each in SPEC.cases() if each.name == "breaking_blind"))
    engine = Reference(game)
    last = run_case(engine, case).steps[-1]
    one, other = (engine.step(last.before, last.move, lambda _, n=n: n) for n in (1, 2))
    assert observe(game, one, 1) == observe(game, other, 1)
    assert observe(game, one, 0) != observe(game, other, 0)


@pytest.mark.parametrize("card", ["lift_3.deed=add_lid", "lid_1.looks=1", "arm_2.deed=look"])
def test_a_card_that_no_rule_would_carry_out_breaks_an_invariant(card):
    game = SPEC.game(Configuration.from_flags(options=[card]))
    (claim,) = (each for each in game.invariants if each.name == "cards_have_rules")
    assert not Reference(game).holds(claim, game.initial)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["endless", "endless_fix_1", "endless_fix_1_simple"])
def test_the_last_vase_can_lie_there_for_ever(name):
    replayed = witness(name)
    game, loop = replayed.engine.game, replayed.plays[0][-replayed.loop :]
    (one_vase,) = game.endings
    assert replayed.loop > 0
    assert all(replayed.engine.holds(one_vase, step.after) for step in loop)
    assert name != "endless" or keeps_to_the_guard(replayed.engine, loop)


def test_idle_players_need_no_last_vase_to_go_on_for_ever():
    replayed = witness("idle")
    assert replayed.loop > 0
    assert max(vases_on_floor(replayed.engine.game, s.after) for s in replayed.plays[0][-40:]) == 8


@pytest.mark.parametrize(
    ("name", "by_smoke"),
    [("smoke", True), ("opening_fix_1", False), ("opening_fix_1_simple", False)],
)
def test_the_ninja_beats_a_guard_who_starts_in_position(name, by_smoke):
    replayed = witness(name)
    engine, (steps,) = replayed.engine, replayed.plays
    start = guard_of(engine.game).claim.start
    rest = steps[next(n for n, s in enumerate(steps) if engine.holds(start, s.after)) + 1 :]
    assert keeps_to_the_guard(engine, rest)
    assert engine.winners(steps[-1].after) == [0] and engine.is_over(steps[-1].after)
    assert any("Smoke Bombs" in event.text for step in rest for event in step.events) == by_smoke


def test_the_claim_without_smoke_has_a_play_that_reaches_it():
    asked = Configuration(variants=[str(FOLDER / "stalemate" / "no_smoke.rules")])
    game = SPEC.game(asked)
    (plan,) = (each for each in game.strategies if each.name == "guard_without_smoke")
    assert Reference(game).holds(plan.claim.start, witness("no_smoke").plays[0][-1].after)


def verdicts(*only, variant=None):
    configuration = Configuration.from_flags(variants=filter(None, [variant]))
    report = check(SPEC, configuration, only=only, budget=BUDGET, jobs=1)
    return {
        each.name: each.verdict + " and known" * bool(each.known and each.verdict == "violated")
        for each in report.results
    }


@pytest.mark.slow
def test_the_study_has_the_findings_that_its_page_reports():
    study = variants.study("castle-nightingale", only=["fixes", "guard"], games=4000, jobs=1)
    fixes, guard = ({row.labels: row for row in table.rows} for table in study.tables)
    assert study.exit_code == 0
    assert not any(row.endings[Ending.UNFINISHED] for row in [*fixes.values(), *guard.values()])
    base, fix_1 = fixes["Base game",], fixes["fix_1",]
    assert base.reached.low > 0.01 and fixes["vase_returns",].reached.value == 0
    assert fix_1.lengths.within(90) < base.lengths.within(90) / 2
    assert fixes["fix_2",].lengths.within(100) == 0
    assert guard["All spent", "Guards"].win_rate[0].value == 0
    assert guard["All spent", "Hunts"].win_rate[0].low > 0.5
    assert guard["Some may be left", "Guards"].win_rate[0].low > 0.25


@pytest.mark.slow
def test_returning_the_vase_prevents_the_stalemate():
    names = ("invariant:never_one_vase", "terminates:one_vase")
    assert verdicts(*names, variant="vase_returns") == dict.fromkeys(names, "proved")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("variant", "verdict"),
    [
        ("fix_2", "proved"),
        ("fix_2_wide", "proved"),
        ("fix_1", "violated and known"),
        ("fix_1_simple", "violated and known"),
        ("fix_1_wide", "violated and known"),
    ],
)
def test_whether_a_fix_ends_the_stalemate(variant, verdict):
    assert verdicts("terminates:one_vase", variant=variant) == {"terminates:one_vase": verdict}


@pytest.mark.slow
@pytest.mark.parametrize("side", ["side_a", "side_b"])
@pytest.mark.parametrize("arrangement", [1, 2, 3])
def test_five_footprints_cannot_crowd_the_guard_out(side, arrangement, tmp_path):
    """All that the guard needs of a floor, for the steps of both sets of cards."""
    question = tmp_path / "room.rules"
    question.write_text("""
variant room "Counts the cells that he can shift the vase to":
    add metric fewest "Cells" = min(
        count(
            d.wing == c.wing and d.colour != c.colour and is_plain(d.room)
            and reaches(c.room, d.room, steps) for d in Cell
        ) for c in Cell if is_plain(c.room) for steps in 1..4
    )
""")
    options = [f"side={side}", f"arrangement={arrangement}"]
    game = SPEC.game(Configuration.from_flags(variants=[str(question)], options=options))
    fewest = next(metric.value for metric in game.metrics if metric.name == "fewest")
    assert Reference(game).evaluate(fewest, game.initial) > 5
