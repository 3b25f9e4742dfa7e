import json
from pathlib import Path

import pytest

import variants
from engines.play import replays
from reports import as_json, as_text, proofread, save_queries
from rulespec import InputError, load, loads

QUICK = {"engine": "reference", "games": 40, "budget": 0, "jobs": 1}
NO_THANKS = Path("examples/no_thanks")
DICE = """players 2
var die[Player]: 1..3 = 1
phase throwing by p1:
    action throw:
        for p in Player: roll die[p]
        end
ranking p by die[p]
    source "The higher die wins."
"""


@pytest.fixture
def discovered(tmp_path):
    (tmp_path / "dice.rules").write_text(DICE)
    return variants.ambiguities(load(tmp_path / "dice.rules"), discover=True, **QUICK)


def test_a_discovered_row_has_its_place_and_figures(discovered):
    (row,) = as_json(discovered)["ambiguities"]
    assert (row["origin"], row["name"], row["line"]) == ("discovered", "tied_win", 7)
    assert row["winner_changed"]["low"] < 1 / 3 < row["winner_changed"]["high"]
    assert row["winner_changed"] == row["games_affected"]
    assert row["rewrites"][0]["new"][0] in as_text(discovered)


def test_its_replay_opens_until_the_line_changes(discovered, tmp_path):
    saved = json.loads(json.dumps(as_json(discovered)["ambiguities"][0]["replay"]))
    assert len(replays.replay(saved).plays) == 2
    (tmp_path / "dice.rules").write_text(DICE.replace("by die", "by lowest die"))
    with pytest.raises(InputError, match="this line has changed"):
        replays.replay(saved)


def test_its_question_is_translated_and_reaches_the_sheet(discovered, tmp_path):
    assert "並列第一" in as_json(discovered, lang="zh-TW")["ambiguities"][0]["question"]
    save_queries(discovered, tmp_path / "q.html", lang="zh-TW")
    page = (tmp_path / "q.html").read_text("utf-8")
    assert all(each in page for each in ("The higher die wins.", "tie for the win", "共同獲勝"))


def test_a_tie_that_cannot_happen_is_not_asked_about():
    spec = loads(DICE.replace("for p in Player: roll die[p]", "die[p1] = 2"))
    result = variants.ambiguities(spec, discover=True, **QUICK)
    assert (result.tried, result.judgements, result.exit_code) == (1, (), 0)
    assert "`tied_win` is left out, since it changed no game that was tried." in result.notices
    with pytest.raises(InputError, match="tied_win"):
        variants.ambiguities(spec, discover=True, only=["tied_wins"], **QUICK)


@pytest.mark.slow
def test_a_doubt_that_needs_more_players_is_found_unless_it_breaks_an_invariant():
    text = DICE.replace("players 2", "players 2..4").replace("die wins", "die wins, or ties share")
    text = text.replace("        end", "        share\n        end")
    text += "rule share:\n    pot = 6 // players\n"
    found = {
        check: variants.ambiguities(
            loads(f"{text}var pot: 0..3 = 0\n{check}"), discover=True, **QUICK | {"budget": None}
        )
        for check in ("", "invariant small: players < 4 or pot < 2\n")
    }
    assert [[each.game.players for each in n.judgements] for n in found.values()] == [[4], []]


def test_an_unknown_effect_is_null_and_follows_those_that_are_seen(tmp_path):
    (tmp_path / "old.md").write_text("The game is for 2 players. The higher die wins.\n")
    (tmp_path / "new.md").write_text("The game is for 3 players. The lower die wins.\n")
    result = proofread(tmp_path / "old.md", tmp_path / "new.md", game=loads(DICE), **QUICK)
    seen, unknown = as_json(result)["findings"]
    assert seen["effect"].startswith("The winner changes in")
    assert seen["rule"]["winner_changed"]["low"] < 2 / 3 < seen["rule"]["winner_changed"]["high"]
    assert (unknown["kind"], unknown["effect"]) == ("number", None)


@pytest.mark.slow
def test_a_broken_check_comes_first_and_an_idle_move_last():
    text = (NO_THANKS / "no_thanks.rules").read_text("utf-8")
    paying = "        chips[turn] -= 1\n        pot += 1\n"
    guarded = "        if chips[turn] > 0:\n" + paying.replace("        ", " " * 12)
    spec = loads(text.replace(paying, guarded), path=NO_THANKS / "guarded.rules")
    books = (NO_THANKS / f"rulebook.{each}.md" for each in ("en", "zh-TW"))
    rows = as_json(proofread(*books, game=spec, jobs=1))["findings"]
    kinds = [each["kind"] for each in rows]
    assert (kinds[0], kinds[-2:]) == ("dropped", ["limit", "may_must"])
    assert rows[0]["effect"].startswith("Play can go on for ever")
    shares = rows[0]["rule"]["games_affected"], rows[0]["rule"]["trained"]["games_affected"]
    assert shares[0]["high"] < 0.02 and shares[1]["low"] > 0.2
    assert replays.replay(rows[0]["rule"]["replay"], spec=spec).loop
