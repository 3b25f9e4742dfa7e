"""Each clause of the two definitions, on a spec too large for any search to finish."""

import json
from textwrap import dedent, indent

import pytest

from properties.checker import Checker
from properties.checking.run import check
from properties.checks.no_leak import NoLeakDecider
from properties.leaks.context import Context
from reports.stories.findings import finding_lines
from reports.stories.obstacles import obstacle_json
from reports.stories.words import Words
from rulespec import Configuration, ir, load, loads
from tests.support.deciders import decide_leaks, hunt_leaks
from tests.support.snippets import CARDS, source

TABLE = """
var h: 0..999 = 0, hidden
var g: 0..999 = 0, hidden
var mine[Player]: 0..999 = 0, private
var open: 0..999 = 0
var shown: bool = false
zone pile: row of 6 Card, hidden
ranking p by 0
phase setup:
    roll h
    roll g
    draw 2 from deck to hand[p1]
    draw 2 from deck to pile
    goto first
"""


def text_of(first, *more):
    """`first` is the body of the phase after the set-up, or a whole phase."""
    first = dedent(first).strip("\n")
    phase = (
        first if first.startswith("phase") else f"phase first:\n{indent(first, '    ')}\n    end"
    )
    return source(CARDS, TABLE, phase, *more)


def spec_of(first, *more):
    return loads(text_of(first, *more))


def status(spec, name="no_leak", work=decide_leaks):
    checker = Checker(spec, spec.game(Configuration()), [ir.Check.parse(name)], seed=0)
    checker.samples.is_thinned = True
    work(checker)
    return checker.statuses[ir.Check.parse(name)]


SOUND = {
    "revealed, then used": "reveal h\nopen = h",
    "revealed to its receiver": "reveal h to p2\nmine[p2] = h",
    "a revealed sum": "reveal h + g\nopen = (h + g + open) % 7",
    "two branches reveal two values": "if h > 5:\n    reveal 1\n    open = 1\nelse:\n    reveal 2",
    "only one branch reveals": "if h > 5:\n    reveal 1\n    open = 1",
    "two branches say the same": 'if h > 5:\n    say "Hm."\nelse:\n    say "Hm."',
    "odds are not compared": "roll open among (1, h)",
    "an unseen roll": "if h > 5:\n    roll g",
    "a hand over with a reveal": "reveal hand[p1] to p2\nmove all from hand[p1] to hand[p2]",
    "a row that was looked at": "reveal pile to p2\nmove all from pile to hand[p2]",
    "remembered in the next phase": """
        phase first:
            reveal h
            goto second
        phase second:
            open = h
            end""",
    "remembered under a flag": """
        phase first by p1:
            action show:
                reveal h
                shown = true
            action forget:
                roll h
                shown = false
            action use:
                require shown
                open = h""",
    "a remembered test": """
        phase first:
            reveal h > 5
            goto second
        phase second by (p1 if h > 5 else p2):
            action rest:
                end""",
}
LEAKY = {
    "the variable `open`": "open = h",
    "the variable `mine[p2]`": "reveal h to p1\nmine[p2] = h",
    "the variable `shown`": "if h > 500:\n    reveal 1\n    shown = true\nelse:\n    reveal 1",
    "the size of `deck`": "if h > 500:\n    move all from hand[p1] to deck",
    "the pieces in `hand[p2]`": "move all from hand[p1] to hand[p2]",
    "the pieces in `table`": "reveal pile\nshuffle pile\nmove top(pile) to table",
    "the narration": 'say "{h}"',
    "whether a roll happens": "if h > 500:\n    roll open",
    "whether a draw happens": "if h > 500:\n    draw 1 from deck to table",
    "whether the game ends": "if h > 500:\n    goto first",
    "who is asked to act": "phase first by (p1 if h > 500 else p2):\n    action rest:\n        end",
    "their legal moves": "phase first by p1:\n    action rest:\n        require h > 500",
}


@pytest.mark.parametrize("idiom", SOUND)
def test_sound_idioms_are_proved_by_z3(idiom):
    assert status(spec_of(SOUND[idiom])).proof.method == "z3"


@pytest.mark.parametrize("channel", LEAKY)
def test_a_leak_names_its_channel_without_z3(channel):
    finding = status(spec_of(LEAKY[channel]), work=hunt_leaks).violation[1].finding
    assert channel in finding.breach.message
    assert len(finding.steps) == len(finding.twin) <= 3


def test_a_face_down_handover_cites_its_line_and_asks_for_a_reveal():
    spec = spec_of("move all from hand[p1] to hand[p2]")
    (result,) = check(spec, only=["no_leak"], prove=False, jobs=1).results
    text = "\n".join(finding_lines(Words(result.game), result.witness.finding))
    assert "Player 2 can tell two plays apart by the pieces in `hand[p2]`" in text
    assert "move all from hand[p1] to hand[p2]" in text
    assert "need a `reveal` to their receiver" in text


def test_a_leak_in_one_play_of_a_million_is_found():
    found = status(spec_of("if h == 617 and g == 309:\n    open = 1"))
    assert "`open`" in found.violation[1].finding.breach.message


def test_a_step_that_faults_is_not_compared():
    assert status(spec_of("g = h + 500")).proof


KNOWN = """
phase first:
    open = h // 500
    goto second
phase second:
    {}
    end
known no_leak "as published":
    when phase == first
"""


def test_a_known_excuses_only_its_situation():
    alone = status(spec_of(KNOWN.format("pass")))
    assert alone.excused and alone.rest_proved and not alone.violation
    more = status(spec_of(KNOWN.format("shown = g > 500")))
    assert "`shown`" in more.violation[1].finding.breach.message


BID = "phase first by p1:\n    action bid({}n: 0..3):\n        mine[p1] = n\n        {}end"
TOLD = [
    ("h from p2", "reveal h to p2", "a reveal"),
    ("h from p2", "let high = h > 500\nreveal high", "a reveal"),
    ("h from p2", "g = h\nreveal g % 2", "a reveal"),
    ("h from p2", 'if h > 500:\n    say "Hm."', "the narration"),
    ("h from p2", "roll open among (h, h)", "a roll"),
    ("mine[p1] from p2", "roll mine[p1]\nreveal mine[p1] > 500", "a reveal"),
    ("mine[p1] from p1", "pass", "seeing it"),
    ("hand[p1] from p2", "draw 1 from hand[p1] to table", "a draw"),
    ("hand[p1] from p2", "move all from hand[p1] to table", "the pieces in `table`"),
    ("pile from p2", "reveal pile[2] to p2", "a reveal"),
    ("mine[p1] from p2", BID.format("", ""), "the argument `n`"),
    ("mine[p1] from p2", BID.format("secret ", "reveal n > 1\n        "), "a reveal"),
]
KEPT = [
    ("h from p2", "reveal h to p1\nreveal g"),
    ("h from p2 while phase == setup", "reveal h"),
    ("hand[p1] from p2", "reveal size(hand[p1])\ndraw 2 from deck to hand[p2]"),
    ("pile from p2", "reveal pile to p1\nshuffle pile"),
    ("mine[p1] from p2", BID.format("secret ", "")),
]


@pytest.mark.parametrize(("secret", "rules", "channel"), TOLD)
def test_a_secret_is_told(secret, rules, channel):
    found = status(spec_of(rules, f"secret s: {secret}"), "secret:s")
    assert f"from {channel}" in found.violation[1].finding.breach.message


@pytest.mark.parametrize(("secret", "rules"), KEPT)
def test_a_secret_is_kept(secret, rules):
    assert status(spec_of(rules, f"secret s: {secret}"), "secret:s").proof.method == "z3"


def test_a_known_may_excuse_a_secret():
    known = 'known secret:s "as published":\n    when phase == first'
    found = status(spec_of("reveal h", "secret s: h from p2", known), "secret:s")
    assert found.excused and found.rest_proved and not found.violation


def test_a_saved_pair_of_plays_is_a_witness(tmp_path):
    rules = "if h == 617 and g == 309:\n    open = 1"
    assert not status(spec_of(rules), work=hunt_leaks).violation
    (tmp_path / "rare.json").write_text(json.dumps(status(spec_of(rules)).violation[1].replay))
    (tmp_path / "game.rules").write_text(text_of(rules, 'witness no_leak "rare.json"'))
    report = check(load(tmp_path / "game.rules"), only=["no_leak"], prove=False, jobs=1)
    assert [result.verdict for result in report.results] == ["violated"]


def leak_stages(spec):
    checker = Checker(spec, spec.game(Configuration()), [ir.NO_LEAK], seed=0)
    return NoLeakDecider(Context(checker), ir.NO_LEAK)


def test_z3_finds_the_way_to_a_leak_behind_a_rare_public_roll():
    rare = "phase first:\n    roll open\n    goto second"
    leak = "phase second:\n    if open == 617:\n        shown = h > 0\n    end"
    stages = leak_stages(spec_of(rare, leak))
    stages.prove(0)
    stages.unroll()
    method, witness = stages.status.violation
    assert method == "z3"
    assert "`shown`" in witness.finding.breach.message


def test_a_failed_proof_shows_both_states():
    stages = leak_stages(spec_of("shown = h == 617"))
    stages.prove(0)
    obstacle = obstacle_json(stages.status.obstacle)
    assert obstacle["step"] == "the phase `first`, as p1 sees it"
    assert "617" in obstacle["state"]["h"].split(" or ")
    assert "`reveal` them again" in obstacle["advice"]
