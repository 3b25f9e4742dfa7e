import json
import random
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from click.testing import CliRunner

import cli
from engines import views
from engines.play import replays
from engines.reference import Reference
from engines.steps import Told
from properties import audit, check
from properties.auditing import cases, harmless
from properties.cases import run_case
from reports import as_json, as_text
from rulespec import Configuration, InputError, load, loads
from rulespec.slips.generator import slips_of
from tests.support.seeds import SEED, seed_for
from tests.variants.runs.test_clusters import cluster  # noqa: F401

PEEK = """
game "Peek"
players 2
pieces Card:
    ace
    3 king
zone deck: bag of Card, hidden, full
zone hand[Player]: bag of Card, private
var turn: Player = p1
var coins[Player]: 0..3 = 1
phase taking by turn:
    action take:
        require size(deck) > 0
        draw 1 from deck to hand[turn]
        turn = next(turn)
        if size(deck) == 1: end
    action peek:
        require coins[turn] > 0
        coins[turn] -= 1
        reveal hand[turn] to turn
ranking p by coins[p]
"""
SECRET = "secret hands for p in Player: hand[p] from next(p)\n"
WIDENED = "`reveal hand[turn]` for `reveal hand[turn] to turn`"


@cache
def audited(text=PEEK, *only):
    return audit(loads(text), only=only or range_of(text), jobs=1)


def range_of(text):
    """Every line, which leaves the survey out."""
    return f"1-{len(text.splitlines())}"


def slip(result, change):
    return next(each for each in result.slips if each.slip.change == change)


@pytest.mark.parametrize(
    ("change", "verdict", "by"),
    [
        ("`require coins[turn] > 0` dropped", "caught", "faults"),
        ("`coins[turn] -= 1` dropped", "caught", "terminates"),
        ("`if size(deck) == 1: ...` dropped", "caught", "never_stuck"),
        ("`require size(deck) > 0` dropped", "harmless", "None"),
        ("`turn = next(turn)` dropped", "missed", "None"),
        (WIDENED, "missed", "None"),
    ],
)
def test_verdicts(change, verdict, by):
    found = slip(audited(), change).judgement
    assert (found.verdict, str(found.by)) == (verdict, by)


def test_a_secret_catches_every_slip_that_shows_it():
    result = audited(PEEK + SECRET, "reveal", "public")
    assert {each.verdict for each in result.slips} == {"caught"}
    assert str(slip(result, WIDENED).judgement.by) == "secret:hands"


def test_a_dropped_reveal_is_caught_as_a_leak():
    telling = "        reveal hand[turn][ace]\n        if ace in hand[turn]: end\n"
    text = PEEK.replace("        reveal hand[turn] to turn\n", telling)
    found = slip(audited(text, "20"), "`reveal hand[turn][ace]` dropped").judgement
    assert str(found.by) == "no_leak"


def test_a_violation_that_is_known_or_is_there_anyway_catches_nothing():
    dropped = "`require coins[turn] > 0` dropped"
    excused = audited(PEEK + 'known faults "Debts":\n    when coins[turn] == 0\n', "18")
    assert slip(excused, dropped).verdict == "missed"
    failing = audited(PEEK + "invariant slow: coins[p1] == 1\n", "15")
    assert [*map(str, failing.failing)] == ["invariant:slow"]
    assert slip(failing, "`turn = next(turn)` dropped").verdict == "missed"
    assert "`invariant:slow`, which can catch nothing" in as_text(failing)


def assert_true(result):
    """Of each replay and draft, in the game that has that slip alone."""
    spec = result.spec
    for each in result.slips:
        found, slipped = each.judgement, each.slip.made_in(spec)
        configuration = Configuration(players=found.players)
        if found.verdict == "caught" and found.by.kind == "case":
            (heading,) = (n for n in spec.cases() if n.name == found.by.subject)
            game, case = slipped.case(heading)
            assert run_case(Reference(game), case).failure, each.slip.name
        elif found.verdict == "caught":
            saved = {key: value for key, value in found.replay.items() if key != "slip"}
            replayed = replays.replay(saved, spec=slipped)
            breached = {n.check for step in replayed.plays[0] for n in step.breaches}
            is_of_one_step = found.by.kind in ("faults", "never_stuck", "invariant", "ensure")
            assert found.by in breached or not is_of_one_step, each.slip.name
            assert replayed.loop or found.by.kind != "terminates"
        if each.draft:
            for rules, fails in ((spec, False), (slipped, True)):
                game, case = rules.drafted(each.draft, configuration)
                assert bool(run_case(Reference(game), case).failure) == fails, each.slip.name


def test_replays_and_drafts_do_what_they_claim():
    assert_true(audited())


def test_a_draft_has_only_what_matters():
    draft = slip(audited(), "`require coins[turn] > 1` for `require coins[turn] > 0`").draft
    assert draft.splitlines()[1:] == ['    answer ""', "    play peek"]


def test_the_drafts_pass_check_and_then_catch_their_slips(monkeypatch):
    before = audited()
    spec = loads(PEEK + "\n".join(before.drafts))
    assert {each.verdict for each in check(spec, only="case", jobs=1).results} == {"proved"}
    after = audit(spec, only=range_of(PEEK), jobs=1)
    drafted = {each.slip.name for each in before.slips if each.draft}
    assert len(drafted) >= 8
    assert {each.verdict for each in after.slips if each.slip.name in drafted} == {"caught"}
    assert_true(after)
    monkeypatch.setattr(cases, "catches", None)
    assert as_json(audit(spec, only=range_of(PEEK), jobs=1)) == as_json(after)


def test_what_the_budget_cuts_short_is_open():
    result = audit(loads(PEEK + "# Not cached\noption spare: 0..1 = 0"), only="take", budget=0)
    assert {(n.verdict, n.judgement.ran_out) for n in result.slips} == {("open", True)}
    assert result.strict_exit_code == 3


@pytest.mark.parametrize(
    ("only", "words"), [("peak", "did you mean `peek`"), ("3", "no slip can be made there")]
)
def test_a_place_with_no_slip_is_refused(only, words):
    with pytest.raises(InputError, match=words):
        audit(loads(PEEK), only=only)


def test_a_reveal_beside_an_allowed_line_is_not_allowed():
    secret = "secret hands: hand from others until shown in take: draw 1 from deck to hand[turn]\n"
    found = slip(audited(PEEK + secret, "take", "reveal"), "`reveal hand[turn]` added")
    assert found.verdict == "caught"


SQUARES = """
players 1
define squares(n: 1..3) = sum(k * k for k in 1..3 if k <= n)
var total: 0..99 = 0
phase adding by p1:
    action add(n: 1..3):
        total = squares(n) + 1
        end
case two "What does 2 give?":
    play add(2)
    expect total == 6
"""


def test_a_slip_in_a_table_changes_it_for_no_other_slip():
    spec = loads(SQUARES)
    slips = dict.fromkeys(slips_of(spec), ("two",))
    caught = {each for each, _ in cases.catches(spec, Configuration(), slips, 0)}
    in_table = [each for each in slips if each.owner.name == "squares"]
    assert {each in caught for each in in_table} == {True, False}
    for each in in_table:
        slipped = each.made_in(spec)
        game, case = slipped.case(slipped.cases()[0])
        assert (each in caught) == bool(run_case(Reference(game), case).failure), each.name


def test_the_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("peek.rules").write_text(PEEK)

    def run(line):
        return CliRunner().invoke(cli.main, line.split())

    asked = "audit peek.rules --only peek.rules:15 --only statement --jobs 1"
    (row,) = json.loads(run(f"{asked} --json").stdout)["slips"]
    assert (row["place"], row["line"], row["by"]) == ("peek.rules:15", 15, None)
    Path("play.json").write_text(json.dumps(row["replay"]))
    assert "With the slip:" in run("replay play.json").stdout
    assert run(f"{asked} --strict --drafts drafts.rules").exit_code == 1
    assert row["draft"] in Path("drafts.rules").read_text()
    assert run(f"{asked} --drafts drafts.rules").exit_code == 0
    assert run(f"{asked} --drafts peek.rules").exit_code == 2
    assert Path("peek.rules").read_text() == PEEK


@pytest.mark.slow
def test_the_result_is_the_same_on_any_number_of_jobs(tmp_path, monkeypatch):
    found = []
    for jobs in (1, 3):
        monkeypatch.setenv("RULESPEC_CACHE", str(tmp_path / str(jobs)))
        found.append(as_json(audit(loads(PEEK + SECRET), only=range_of(PEEK), jobs=jobs)))
    assert found[0] == found[1]


def futures(engine, state):
    """All that can come next, with no help from the code under test."""
    game = engine.game
    own = [each for each in game.storages if not each.internal]
    for step in engine.steps_from(state):
        odds = [([*odds.possible()], odds.total, value) for odds, value in step.outcomes]
        luck = [([(n, weight / total) for n, weight in each], value) for each, total, value in odds]
        told = [n for n in step.events if isinstance(n, Told) and n.channel != "ranking"]
        told = [each for each in told if not game.is_sight(each.span)]
        cells = [step.after[n.base : n.base + n.length * n.width] for n in own]
        is_over = not step.ends_play and engine.is_over(step.after)
        seen = (
            step.after[0],
            cells,
            [len(views.visible(game, step.after, seat)) for seat in range(game.players)],
            [(each.audience, each.values) for each in told if each.audience],
            is_over and (engine.winners(step.after), engine.standings(step.after).scores),
        )
        if step.fault:
            yield "fault", None
        else:
            yield (step.actor, step.move, luck, seen), None if step.ends_play else step.after


def differs(*games):
    engines = [Reference(each, audit=False) for each in games]
    waiting = [tuple(each.initial for each in games)]
    seen = set(waiting)
    for states in waiting:
        ours, theirs = ([*futures(*each)] for each in zip(engines, states, strict=True))
        if [each for each, _ in ours] != [each for each, _ in theirs]:
            return True
        pairs = {(a, b) for (_, a), (_, b) in zip(ours, theirs, strict=True) if a}
        waiting += sorted(pairs - seen)
        seen |= pairs
    return False


def tiny_spec(rng):
    """So small that every state can be visited for each slip."""

    def test():
        number = rng.choice(["a", "b", "size(deck)", "size(hand[turn])", "hand[turn][ace]"])
        return f"{number} {rng.choice(['<', '<=', '>', '>=', '==', '!='])} {rng.randint(0, 2)}"

    def effect():
        line = rng.choice(
            [
                "a = min(a + 1, 2)",
                "b = a",
                "roll b",
                "draw up to 1 from deck to hand[turn]",
                "move all from hand[turn] to pile",
                "reveal hand[turn] to next(turn)",
                "turn = next(turn)",
            ]
        )
        return rng.choice([line, f"if {test()}: {line}", f"if {test()} or {test()}: {line}"])

    return loads(f"""
players 2
pieces Card:
    ace
    king
zone deck: bag of Card, hidden, full
zone hand[Player]: bag of Card, private
zone pile: bag of Card, public
var turn: Player = p1
var a: 0..2 = 0
var b: 0..2 = 0, hidden
phase playing by turn:
    action one:
        {effect()}
        {effect()}
    action two:
        require {test()} or {test()}
        {effect()}
        if {test()}: end
ranking p by size(hand[p]), hand[p][ace]
""")


@pytest.mark.slow
@pytest.mark.parametrize("method", ["exhaustive", "z3"])
def test_no_verdict_contradicts_a_plain_search_of_generated_specs(method, monkeypatch):
    if method == "z3":
        monkeypatch.setattr(harmless.Harmless, "_can_walk", lambda *_: False)
    seen = Counter()
    for number in range(4):
        spec = tiny_spec(random.Random(f"{method} {seed_for(number)}"))
        result = audit(spec, only="14-21", jobs=1)
        assert_true(result)
        for each in result.slips:
            if each.verdict in ("harmless", "missed"):
                truth = differs(spec.game(), each.slip.made_in(spec).game())
                assert truth == (each.verdict == "missed"), (number, each.slip.name)
                seen[each.judgement.method or "missed"] += 1
    assert SEED or min(seen[method], seen["missed"]) >= 10


@pytest.mark.slow
def test_a_cluster_needs_none_of_the_files(cluster, tmp_path, monkeypatch):  # noqa: F811
    cluster.add_workers(1)
    (tmp_path / "cards.csv").write_text("name,copies\nace,1\nking,3\n")
    (path := tmp_path / "peek.rules").write_text(
        PEEK.replace(":\n    ace\n    3 king", ' from "cards.csv"')
    )
    there = as_json(audit(load(path), only="peek", scheduler=cluster.address))
    monkeypatch.setenv("RULESPEC_CACHE", str(tmp_path / "here"))
    assert there == as_json(audit(load(path), only="peek", jobs=1))
