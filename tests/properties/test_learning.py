import random

import pytest

from engines.facts import Instance
from engines.play.loop import random_play
from engines.reference import Reference
from engines.steps import Slots, Told
from properties import check
from properties.learning.things import hidden_things
from properties.learning.ways import Extent
from reports.summaries.learning import learning_json, learning_text
from rulespec import InputError, loads
from tests.support import generated_secrets
from tests.support.planting import planted
from tests.support.seeds import seed_for

TABLE = """game "Table"
players 3
pieces Card(rank: 1..3):
    2 of each
zone deck: bag of Card, hidden, full
zone hand[Player]: bag of Card, private
zone laid: bag of Card, hidden
zone pile: bag of Card, public
zone stack: row of 6 Card, hidden
var code: 0..3 = 0, hidden
var shown: 0..3 = 0
var notes[Player]: 0..3 = 0, private
var turn: Player = p1
phase deal:
    for p in Player: draw 1 from deck to hand[p]
    draw 1 from deck to stack
    roll code
    goto playing
phase playing by turn:
    action act(secret n: 0..3):
        BODY
        end
"""


def ways_of(spec):
    return [(thing.name, way) for thing in hidden_things(spec, spec.game()) for way in thing.ways]


def learned(body):
    spec = loads(TABLE.replace("BODY", body.replace("\n", "\n        ")))
    return {(name, n.by, n.how, n.extent.name) for name, n in ways_of(spec) if n.span.line > 20}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("pass", []),
        ("reveal hand[turn]", ["hand everybody reveal WHOLE"]),
        ("reveal hand[turn] to next(turn)", ["hand next(turn) reveal WHOLE"]),
        ("let held = hand[turn][rank1] > 0\nreveal held", ["hand everybody reveal HINT"]),
        ("reveal size(hand[turn])", []),
        ("reveal n", ["act(n) everybody reveal WHOLE"]),
        ("turn top(stack) face up", ["stack everybody reveal PIECES"]),
        ("move all from hand[turn] to pile", ["hand everybody move PIECES"]),
        ("move all from hand[turn] to hand[p2]", ["hand p2 move PIECES"]),
        ("move all from hand[turn] to laid", []),
        ("pass hand[p] to next(p) for p in Player", ["hand next(p) move PIECES"]),
        ("shown = code", ["code everybody copy WHOLE"]),
        ("notes[p2] = code", ["code p2 copy WHOLE"]),
        ('say "It is {code + 1}."', ["code everybody say HINT"]),
        ("if code == 2: shown = 1", ["code everybody branch HINT"]),
        ("if code == 2: notes[p3] = 1", ["code p3 branch HINT"]),
        ("if code == 2: code = 1", []),
        ("reveal code\nif code == 2: shown = code", ["code everybody reveal WHOLE"]),
        ("require rank1 in hand[turn]", ["hand everybody legal HINT"]),
        ("require code == 1", ["code everybody legal HINT", "code turn menu HINT"]),
        ("ask p2 to name(card in hand[p2]): pass", ["hand everybody argument HINT"]),
        ("ask p2 to name(secret card in hand[p2]): reveal card", ["hand everybody reveal PIECES"]),
        ("let kept = code\nask p2 to wait: pass\nreveal kept", ["code everybody reveal WHOLE"]),
    ],
)
def test_each_way_of_learning_is_listed_once(body, expected):
    assert learned(body) == {tuple(each.split()) for each in expected}


def test_the_table_says_when_and_where_the_rest_goes():
    body = "move all from hand[turn] to laid\n        if turn == p1: reveal laid to p2"
    spec = loads(TABLE.replace("BODY", body) + "ranking p by notes[p]\n")
    hidden = hidden_things(spec, spec.game())
    text = " ".join(learning_text(spec.game(), hidden).split())
    assert "goes unseen into laid" in text and "code nobody 10" in text
    assert "everybody a hint 24 at the end, from the result" in text
    (row,) = (each for each in learning_json(hidden)["learned"] if each["name"] == "laid")
    assert (row["by"], row["place"]) == ("p2", "spec.rules:22")
    assert (row["when"], row["if"]) == (["act"], "turn == p1")


@pytest.mark.parametrize(
    ("game", "line", "slip", "name"),
    [
        ("barnyard-roundup", "        claim = animal\n", "reveal hand[turn]", "hand"),
        ("cheaty-mages", "        reveal bets_made(p)\n", "reveal hand[p]", "hand"),
        ("cheaty-mages", "        reveal bets_made(p)\n", "reveal backs[p][one]", "backs"),
        ("castle-nightingale", "        reveal card\n", "reveal vase[1]", "vase"),
    ],
)
def test_a_planted_reveal_is_marked_in_the_first_row_of_its_thing(tmp_path, game, line, slip, name):
    spec = planted(tmp_path, game, line, f"{line}        {slip}\n")
    (thing,) = (each for each in hidden_things(spec, spec.game()) if each.name == name)
    first = next(way for way in thing.ways if way.how != "declared")
    assert (first.span.line_text.strip(), first.by, first.extent) == (
        slip,
        "everybody",
        Extent.WHOLE,
    )
    rows = learning_text(spec.game(), [thing]).splitlines()
    assert "! everybody" in next(each for each in rows if f"`{slip}`" in each)


@pytest.mark.slow
@pytest.mark.parametrize("number", range(30))
def test_no_reveal_or_leak_of_a_generated_spec_is_missing(number):
    rng = random.Random(seed_for(number))
    try:
        spec = loads(generated_secrets.spec_text(rng))
        game = spec.game()
    except InputError:
        return
    ways = ways_of(spec)
    lines = {(name, way.span.line) for name, way in ways}
    listed = {name for name, way in ways if way.how == "size"}
    hidden = {each.name for each in game.storages if each.visibility != "public"} - listed
    for _ in range(20):
        for step in random_play(Reference(game), rng.randrange, max_moves=30):
            for told in (n for n in step.events if isinstance(n, Told) and n.channel == "reveal"):
                about = told.about.row if isinstance(told.about, Slots) else told.about
                if isinstance(about, Instance) and about.name in hidden and "." not in about.name:
                    assert (about.name, told.span.line) in lines
    (result,) = check(spec, only="no_leak", prove=False, budget=0, jobs=1).results[:1]
    if result.verdict == "violated":
        assert any(way.how not in ("declared", "reveal") for _, way in ways)
