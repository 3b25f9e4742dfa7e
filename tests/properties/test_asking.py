"""Checks and readers meet an `ask` as they meet any other move."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from cli import main
from engines import views
from engines.reference import Reference
from properties.cases import run_case
from reports.stories.plays import step_summary
from reports.stories.words import Words
from rulespec import load, loads
from tests.properties.leaks.test_soundness import judge
from tests.support.snippets import Play, source
from tests.support.verdicts_of import VAST, report_on

TABLE = """
pieces Card(points: 0..1):
    2 ace(points=1)
    2 two(points=0)
zone deck: bag of Card, hidden, full
zone hand[Player]: bag of Card, private
zone pile: bag of Card, hidden
var shown: 0..1 = 0
var code: 0..1 = 0, hidden
phase playing:
    for p in Player:
        draw 1 from deck to hand[p]
    effect
    end
"""


def spec(effect, *more, vast=True):
    rule = "rule effect:\n" + "\n".join(f"    {line}" for line in effect.splitlines())
    return *[VAST] * vast, TABLE, rule, *more


DISCARD = "to discard(secret c in hand[p]) {}: move c from hand[p] to pile"
EXCHANGE = """ask p1 to name(secret n: 0..1):
    ask p2 to guess(m: 0..1): pass
    ask p1 to repeat(secret k: 0..1 if k == n): pass"""


ORDINARY = [
    "for p in Player:\n    ask p " + DISCARD.format("or decline"),
    "for p in Player after p1:\n    ask p " + DISCARD.format("if able"),
    EXCHANGE,
]


@pytest.mark.parametrize("effect", ORDINARY)
def test_z3_finds_no_leak_in_an_ordinary_ask(effect):
    tally = judge([source(*spec(effect, vast=False))])
    assert (tally["sound"], tally["sound, but not by Z3"]) == (1, 0)


@pytest.mark.slow
def test_ordinary_asks_are_proved_safe():
    report = report_on(spec("\n".join(ORDINARY[1:])), ["faults", "never_stuck", "terminates"])
    assert [each.verdict for each in report.results] == ["proved"] * 3


@pytest.mark.parametrize(
    ("effect", "outcome"),
    [
        ("for p in Player if ace in hand[p]:\n    ask p to nod: pass", "leaky"),
        ("let n = min(1, hand[p1][ace])\nask p2 to nod: pass\nshown = n", "leaky"),
        ("let n = min(1, hand[p1][ace])\nask p2 to nod: pass\ncode = n", "sound"),
        ("if ace in hand[p1]: wait\nelse: wait", "sound"),
        ("if ace in hand[p1]:\n    wait\n    shown = 1\nelse: wait", "leaky"),
    ],
)
def test_what_an_effect_keeps_leaks_only_if_the_rules_show_it(effect, outcome):
    parts = spec(effect, "rule wait:\n    ask p2 to wait: pass", vast=False)
    assert judge([source(*parts)])[outcome] == 1


def test_a_kept_value_that_goes_into_a_secret_must_not_be_shown():
    effect = "let n = min(1, deck[ace])\nask p1 to nod: pass\nreveal n\ncode = n"
    parts = spec(effect, "secret kept: code from p2", vast=False)
    assert judge([source(*parts)])["secrets told"] == 1


def test_a_secret_that_is_kept_past_an_ask_gets_a_warning():
    effect = "let n = hand[p1][ace]\nask p1 to nod: pass\nreveal n"
    loaded = loads(source(*spec(effect, "secret cards: hand[p1] from p2")))
    (warning,) = loaded.input_warnings()
    assert warning.cause == "`n` comes from a secret, but `secret:cards` stops following it here"


LOTS = """
let peek = deck[ace]
for lot in Card:
    for p in Player:
        ask p to bid(n: 0..1): shown = (n + lot.points + peek + ordinal(p)) % 2
"""


def test_a_player_is_told_the_public_things_that_an_ask_is_about(tmp_path):
    text = source(*spec(LOTS.strip(), vast=False))
    play = Play(loads(text).game()).take().take("bid(0)").take("bid(0)")
    assert [(name, each.text) for name, each in views.about(play.game, play.state)] == [
        ("lot", "two")
    ]
    (path := tmp_path / "lots.rules").write_text(text)
    shown = CliRunner().invoke(main, ["play", str(path), "--seed", "1"], input="quit\n").output
    assert "Player 1 to choose (effect bid, lot: ace)" in shown


def test_a_story_says_what_was_declined():
    play = Play(loads(source(*spec(ORDINARY[0], vast=False))).game()).take().take("decline")
    assert step_summary(Words(play.game), play.step).headline == "Player 1: decline to discard"


@pytest.mark.slow
def test_the_deck_builders_cases_hold():
    loaded = load(Path(__file__).parents[2] / "examples" / "deck_builder.rules")
    for game, case in map(loaded.case, loaded.cases()):
        assert run_case(Reference(game), case).failure is None, case.name
