import json

import pytest

import rulespec
from engines.play import replays
from engines.reference import Reference
from reports.stories.obstacles import advice
from tests.support.snippets import source
from tests.support.verdicts_of import VAST, report_on, result_of

ROUNDS = """
var round: 1..500 = 1
var turn: Player = p1
var starter: Player = p2
var actions: 0..3 = 3
phase playing by turn:
    action work:
        require actions > 0
        actions -= 1
    action rest:
        actions = 3
        turn = next(turn)
        if turn == starter:
            if round == 500:
                end
            round += 1
"""
CARDS = """
pieces Card:
    30 ace
    30 two
zone deck: bag of Card, public, full
zone hand: bag of Card, public
zone table: bag of Card, public
phase playing by p1:
    action take:
        require size(deck) > 0
        draw 1 from deck to hand
    action give_back_two_and_play_one:
        require size(hand) > 2
        draw 2 from hand to deck
        draw 1 from hand to table
    action stop:
        end
"""
RANKED = "ranking p by 0"


def playing(*actions, declared=""):
    bodies = ("\n".join(f"        {line}" for line in each.split("; ")) for each in actions)
    lines = (f"    action move{n}:\n{body}" for n, body in enumerate(bodies))
    return declared, "phase playing by p1:\n" + "\n".join(lines), RANKED


@pytest.mark.parametrize("rules", [ROUNDS, CARDS], ids=["rounds", "cards"])
def test_an_ordinary_game_is_proved_with_no_hint(rules):
    result = result_of((VAST, rules, RANKED), "terminates")
    assert (result.verdict, result.method) == ("proved", "z3")


@pytest.mark.slow
def test_a_hint_proves_what_the_search_cannot_and_is_asked_for():
    step = "if abs(x) < 1000:;     end; x = (abs(x) - 1000) * (1 if x < 0 else -1)"
    rules = (
        VAST.replace("roll noise", "roll x"),
        *playing(step, declared="var x: -999999999..999999999 = 0"),
    )
    unhinted = result_of(rules, "terminates")
    assert unhinted.verdict == "open"
    assert "`move0`" in advice(unhinted.obstacle) and "`measure " in advice(unhinted.obstacle)
    assert result_of((*rules, "measure distance: abs(x)"), "terminates").verdict == "proved"


def test_a_wrong_hint_proves_nothing():
    rules = playing("x = 1 - x", "end", declared="var x: 0..1 = 0")
    assert result_of((VAST, *rules, "measure lie: x"), "terminates").verdict == "violated"


@pytest.mark.parametrize(
    ("actions", "words"),
    [
        (["pass"], "neither"),
        (["roll coin", "coin = not coin"], "neither"),
        (["pass", "end"], "no luck"),
        (["roll coin", "end"], "no luck"),
        (["roll coin; if coin:;     end"], "no help"),
        (["roll coin; if coin:;     end", "end"], "both"),
    ],
)
def test_a_loop_says_what_it_needs(actions, words):
    result = result_of(playing(*actions, declared="var coin: bool = false"), "terminates")
    finding = result.witness.finding
    assert words in finding.breach.message
    assert finding.steps[-1].after == finding.steps[-finding.loop].before
    assert len(finding.steps) <= 3


@pytest.mark.parametrize(("idling", "needs_luck"), [([], True), (["pass"], False)])
def test_endless_luck_is_told_from_a_stalemate(idling, needs_luck):
    rules = playing("roll die; if die == 6: end", *idling, declared="var die: 1..6 = 1")
    result = result_of(rules, "terminates")
    assert (result.verdict, result.needs_luck) == ("violated", needs_luck)


def test_a_loop_that_one_play_in_a_billion_meets_is_found():
    rules = playing("if noise != 123456789:;     end")
    result = result_of((VAST, *rules), "terminates")
    assert (result.verdict, result.method) == ("violated", "z3")


@pytest.mark.slow
def test_a_named_check_speaks_only_of_its_states():
    rules = playing("x = (x + 1) % 3", declared="var x: 0..2 = 0")
    named = "terminates low: x < 2\nterminates any: x < 3"
    results = report_on((VAST, *rules, named), ["terminates"]).results
    assert {each.name: each.verdict for each in results} == {
        "terminates": "violated",
        "terminates:low": "proved",
        "terminates:any": "violated",
    }


@pytest.mark.parametrize(("other_loop", "exit_code"), [("end", 0), ("pass", 1)])
def test_a_known_excuses_only_loops_through_its_states(other_loop, exit_code):
    rules = playing("x = 1 - x", other_loop, declared="var x: 0..1 = 0")
    known = 'known terminates "flipping":\n    when x == 1'
    report = report_on((VAST, *rules, known), ["terminates"])
    assert report.exit_code == exit_code
    assert ("no other violation" in report.results[0].detail) == (not exit_code)


def test_a_loop_is_sought_from_the_end_of_a_saved_play(tmp_path):
    rules = """
    var x: 0..40 = 0
    phase playing by p1:
        action guess(n: 0..50):
            if x < 40:
                if n != x:
                    end
                x += 1
    """
    (tmp_path / "lock.rules").write_text(source(rules, RANKED))
    spec = rulespec.load(tmp_path / "lock.rules")
    assert result_of(spec, "terminates", prove=False).verdict == "open"
    engine = Reference(spec.game())
    steps = [engine.start()]
    for n in range(40):
        steps.append(engine.step(steps[-1].after, engine.moves(steps[-1].after)[n], None))
    (tmp_path / "opening.json").write_text(json.dumps(replays.record(spec, spec.game(), steps)))
    (tmp_path / "lock.rules").write_text(source(rules, RANKED, 'witness terminates "opening.json"'))
    result = result_of(rulespec.load(tmp_path / "lock.rules"), "terminates", prove=False)
    assert (result.verdict, len(result.witness.finding.steps)) == ("violated", 42)


def test_can_end_follows_from_the_other_checks():
    result = result_of((VAST, ROUNDS, RANKED), "can_end")
    assert result.verdict == "proved" and "every play is finite" in result.detail


@pytest.mark.parametrize(
    "actions",
    [
        ["pass", "if x == 0:;     end; x -= 1"],
        ["roll die; if x == 0:;     end; x = x - 1 if die == 6 else min(x + 1, 900)"],
    ],
    ids=["some move", "some roll"],
)
def test_can_end_needs_only_one_way_forward(actions):
    rules = playing(*actions, declared="var x: 0..900 = 50\nvar die: 1..6 = 1")
    results = report_on((VAST, *rules), ["terminates", "can_end"]).results
    assert [(each.name, each.verdict) for each in results] == [
        ("terminates", "violated"),
        ("can_end", "proved"),
    ]


@pytest.mark.parametrize(
    ("actions", "words"),
    [
        (["x = 1", "require x == 0; end"], "never leaves"),
        (["require x == 0; x = 1", "require x == 0; end"], "no legal move"),
        (["x += 1", "require x == 0; end"], "meets a fault"),
    ],
)
def test_a_trap_may_be_a_loop_a_halt_or_a_fault(actions, words):
    result = result_of((VAST, *playing(*actions, declared="var x: 0..1 = 0")), "can_end")
    assert result.verdict == "violated" and words in result.witness.finding.breach.message


def test_a_fault_that_can_be_avoided_is_no_trap():
    rules = playing("x += 1", "end", declared="var x: 0..1 = 0")
    assert result_of(rules, "can_end").verdict == "proved"


@pytest.mark.parametrize(("idling", "exit_code"), [("end", 0), ("x = 2", 1)])
def test_a_known_stuck_state_excuses_that_trap_and_no_other(idling, exit_code):
    actions = "require x == 0; x = 1", "require x == 0; end", f"require x != 1; {idling}"
    known = 'known never_stuck "no rule":\n    when x == 1'
    rules = playing(*actions, declared="var x: 0..2 = 0")
    report = report_on((VAST, *rules, known), ["never_stuck", "can_end"])
    assert [each.verdict for each in report.results] == ["violated", "violated"]
    assert report.exit_code == exit_code
