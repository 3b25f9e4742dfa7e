"""Certificates spare a search, and can never make a false check true."""

import json
import random

import pytest

from engines.cache import Entry
from engines.work import Budget
from properties.certificates import cache
from properties.checker import Checker
from properties.checking import recall, scheduler
from properties.checking.run import check
from properties.hunts import simulation
from properties.proofs.discharge import ObligationQuery
from properties.proofs.obligations import Failure
from rulespec import Configuration, ir, loads
from tests.support.deciders import SAFETY, decider
from tests.support.ladder import ladder

ROOM = ir.Check("ensure", "room")
BROKEN = "high + n < 999999", "high + n <= 999999"


def checker_of(spec, kept, **flags):
    game = spec.game(Configuration(**flags))
    wanted = [each for each in game.checks if each.kind in SAFETY]
    return Checker(spec, game, wanted, Budget(20), seed=0, kept=kept)


def through_json(checker):
    packed = checker.certificates.packed(recall.plays_to_keep(checker), with_kept=False)
    return json.loads(json.dumps(packed))


@pytest.fixture(scope="module")
def kept():
    scheduler.decide(checker := checker_of(ladder(), None))
    assert not checker.unsettled()
    return through_json(checker)


def recalled(spec, kept, **flags):
    """With no game played, so that a wrong proof has nothing to hide behind."""
    scheduler._recall(checker := checker_of(spec, kept, **flags))
    return checker


@pytest.mark.parametrize(
    ("edits", "flags"),
    [
        ([], {}),
        ([("var low", "# A comment.\nvar spare: 0..3 = 0\nvar low")], {}),
        ([("phase climbing", "phase opening:\n    goto climbing\nphase climbing")], {}),
        ([("n: 1..3", "n: 1..4")], {}),
        ([], {"players": 3}),
    ],
)
def test_they_prove_a_like_game_with_no_search(kept, edits, flags):
    assert not recalled(ladder(*edits, path="moved/game.rules"), kept, **flags).unsettled()


def test_nothing_is_sampled_for_what_they_prove(kept, monkeypatch):
    monkeypatch.setattr(simulation, "sample", None)
    scheduler.decide(checker := checker_of(ladder(), kept))
    assert not checker.unsettled() and through_json(checker)["checks"] == kept["checks"]


def test_an_edit_that_breaks_a_fact_loses_only_what_leaned_on_it(kept):
    assert recalled(ladder(BROKEN), kept).unsettled() == [ROOM]


SHARING = """
players 1
pieces Card: 40 coin, 40 gem
zone deck: bag of Card, public, full
zone left: bag of Card, public
zone right: bag of Card, public
phase dealing by p1:
    action to_left(card in deck): move card from deck to left
    action to_right(card in deck): move card from deck to right
    action stop:
        ensure few: left[coin] + right[coin] <= 40
        end
"""


def test_a_proof_from_a_share_of_the_supply_is_recalled_by_one_query(monkeypatch):
    decider(checker := checker_of(spec := loads(SHARING), None)).prove(0)
    kept = through_json(checker)
    monkeypatch.setattr(ObligationQuery, "run", lambda query, **_: Failure(query._obligation, None))
    assert ir.Check("ensure", "few") not in recalled(spec, kept).unsettled()


def tampered(data, rng):
    if isinstance(data, dict):
        return {key: tampered(each, rng) for key, each in data.items()}
    if rng.random() < 0.04:
        return rng.choice([0, 1, -1, 999998, 10**400, None, "high", [], {"term": 0}])
    return [tampered(each, rng) for each in data] if isinstance(data, list) else data


def test_a_tampered_one_is_refused(kept):
    spec = ladder(BROKEN)
    facts = {"terms": [["number", 0]], "data": [["climbing", 0], ["following", {"term": 0}]]}
    invariants = kept["invariants"]["Symbolic"]
    leans = {name: [[0, 1], []] for name in invariants["leans"]}
    forged = kept | {"invariants": {"Symbolic": {"facts": facts, "leans": leans}}}
    for each in (forged, *(tampered(kept, random.Random(seed)) for seed in range(15))):
        assert ROOM in recalled(spec, each).unsettled()


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"invariants": 1, "checks": 2, "plays": 3}'])
def test_a_damaged_file_is_as_good_as_none(kept, text, monkeypatch):
    game = ladder().game()
    cache.save(game, [kept])
    assert cache.load(game) == kept
    monkeypatch.setattr(cache, "_nearest", lambda _: [None])
    Entry(cache.FOLDER, (cache._FORMAT, game.title, None), ".json").store(text.encode())
    assert cache.load(game) is None


def test_the_nearest_configuration_is_tried():
    def game(**flags):
        return ladder().game(Configuration(**flags))

    for players in (2, 3):
        cache.save(game(players=players), [{key: {"of": players} for key in cache.SECTIONS}])
    assert cache.load(game(players=2))["plays"] == {"of": 2}
    nearest = cache.load(game(players=2, variants="slow"))
    assert (nearest["checks"], nearest["plays"]) == ({"of": 2}, {})


def test_a_check_keeps_them_and_a_known_play_too():
    known = (
        "invariant ordered",
        'invariant near: high < 9\nknown invariant:near "Far"\ninvariant ordered',
    )
    check(spec := ladder(known), Configuration(players=2), only={*SAFETY} - {"conserve"}, jobs=1)
    checker = recalled(ladder(known, ("n: 1..3", "n: 1..4")), cache.load(spec.game()))
    assert not checker.unsettled() and checker.statuses[ir.Check("invariant", "near")].excused
