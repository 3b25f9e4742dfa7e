import json
from random import Random
from threading import Event, Thread

import pytest
from click.testing import CliRunner

from cli import main
from engines.play import replays
from engines.reference import Reference
from properties.cases import run_case
from reports.workbench.thinking import Thinker
from rulespec import Configuration, catalogue, load, loads
from tests.support.tables import EXAMPLES, RACE, Sitting, example

LEAKY = """
players 2
var coin: bool = false, hidden
var boast: bool = false
phase tossing:
    roll coin
    goto talking
phase talking by p1:
    action talk:
        boast = coin
        end
"""


def steps(table):
    return table.session.line.saved()["plays"][0]["steps"]


def entry(table, at):
    return {key: table.screen["story"]["entries"][at][key] for key in ("number", "until")}


def configure(table, **form):
    return table.ask("configure", **{"players": 2, "seated": ["human", "random"], **form})


def test_undo_redo_and_branches_that_are_kept(race):
    table = Sitting(race)
    table.play(Random(0), 2)
    first, earlier = steps(table), len(table.screen["branches"])
    table.ask("undo")
    assert steps(table) == first[: len(steps(table))] != first
    table.ask("redo")
    assert steps(table) == first and len(table.screen["branches"]) == earlier
    table.ask("rewind", **entry(table, 1))
    assert table.screen["next"] == "resume" and len(steps(table)) < 3
    table.ask("branch", number=0)
    assert steps(table) == first


def test_a_roll_is_fixed_and_the_old_play_is_a_branch(race):
    table = Sitting(race)
    (event,) = table.ask("luck", **entry(table, 0))["events"]
    assert [value for _, value in event["options"]] == [1, 2, 3, 4, 5, 6]
    other = event["value"] % 6 + 1
    table.ask("fix", **entry(table, 0), events=[0], values=[other])
    assert table.spot("die")["text"] == str(other) and len(table.screen["branches"]) == 1
    assert "declined" in table.ask("fix", **entry(table, 0), events=[0], values=[7])


def test_a_hidden_draw_is_fixed_only_by_whoever_sees_everything():
    table = Sitting(example("love_letter"))
    assert table.ask("luck", **entry(table, -1)) == {"events": []}
    assert "declined" in table.ask("fix", **entry(table, -1), events=[0], values=[0])
    table.ask("view", seat=None)
    (event,) = table.ask("luck", **entry(table, -1))["events"]
    name, kind = next(each for each in event["options"] if each[1] != event["value"])
    table.ask("fix", **entry(table, -1), events=[0], values=[kind])
    assert name in table.spot("hand[p1]")["text"]


def test_one_screen_is_passed_round_under_a_cover():
    table = Sitting(example("kuhn_poker"), agents="human")
    table.play(Random(0), 1)
    assert table.screen["next"] == "cover" and table.screen["offer"] is None
    table.ask("cover")
    for command in ("look", "undo", "save", "luck", "openings"):
        assert not {"table", "story", "offer"} & {*table.ask(command)["screen"]}
    table.ask("view", seat=table.screen["cover"]["seat"])
    assert table.screen["next"] == "move" and table.screen["viewer"] == 1


def test_variants_readings_options_and_seats_are_switched(race):
    table = Sitting(race)
    table.play(Random(0), 1)
    played = steps(table)
    configure(table, readings={"overshoot": "never"}, options={"goal": "20"})
    assert (
        steps(table) == played and table.screen["rules"] == "--read overshoot=never --set goal=20"
    )
    assert "goal" in configure(table, options={"goal": "99"})["error"]
    assert "declined" in configure(table, seated=["random", "random"])
    configure(table, players=3, variants=["sprint"], seated=["random", "human", "random"])
    assert table.screen["viewer"] == 1 and table.screen["next"] == "think"
    form = table.ask("settings")["settings"]
    assert [name for _, name in form["agents"]] == ["human", "random", "search", "trained", "best"]
    assert (form["players"], form["variants"]) == (3, [["A sprint", "sprint", True]])


def test_a_saved_spec_is_replayed_as_far_as_it_fits_and_a_broken_one_keeps_the_game(race):
    table = Sitting(race, agents="human")
    for _ in range(4):
        table.ask("pick", clicked=["#move/0"])
    played = steps(table)
    race.write_text(RACE.replace("+= pace", "+= paces"))
    assert table.ask("poll")["edition"] == 1
    assert "paces" in table.ask("look")["screen"]["problem"] and steps(table) == played
    race.write_text(RACE.replace("pace <= die", "pace <= die and at[turn] < 1"))
    notes = table.ask("look")["screen"]["notes"]
    assert "The play fits these rules as far as step 5." in notes and not table.screen["problem"]
    assert steps(table) == played[:5]
    race.write_text(RACE.replace('"Race"', '"The race"'))
    assert table.ask("look")["screen"]["title"] == "The race" and steps(table) == played


def test_included_files_and_tables_are_watched(race):
    (part := race.with_name("parts") / "cards.rules").parent.mkdir()
    part.write_text('pieces Card from "cards.csv"\nzone pile: bag of Card, public, full\n')
    (cards := part.with_suffix(".csv")).write_text("name,copies\nace,1\n")
    race.write_text(RACE + 'include "parts/cards.rules"\n')
    table = Sitting(race)
    cards.write_text("name,copies\nace,22\n")
    table.ask("look")
    assert table.spot("pile")["pieces"] == [[0, 22, False]]
    part.write_text(part.read_text().replace("public", "hidden "))
    table.ask("look")
    assert table.spot("pile")["pieces"] == [[None, 22, False]]


def test_a_counterexample_opens_paused_and_play_goes_on(race, monkeypatch):
    monkeypatch.chdir(race.parent)
    CliRunner().invoke(main, "check race.rules --only invariant:no_lead --players 2 --jobs 1")
    table = Sitting(race)
    table.ask("view", seat=None)
    table.open("invariant:no_lead")
    assert table.screen["next"] == "resume"
    assert "no_lead" in table.screen["story"]["entries"][-1]["breaches"][0]
    length = len(steps(table))
    table.ask("resume")
    table.wait()
    assert len(steps(table)) > length


def test_the_second_play_of_a_leak_or_a_fork_is_a_branch(race):
    (leaky := race.with_name("leaky.rules")).write_text(LEAKY)
    plays = [{"steps": [{"chance": [coin]}, {"move": "talk"}]} for coin in ("true", "false")]
    table, saved = Sitting(leaky), {"format": 1, "game": "gone", "players": 2, "plays": plays}
    table.ask("upload", name="leak.json", text=json.dumps(saved))
    table.ask("branch", number=0)
    assert table.spot("boast")["text"] == "no"
    one = {"steps": [{"chance": [3]}]}
    saved |= {"fork": 2, "plays": [one, one | {"read": {"overshoot": "never"}}]}
    (file := race.with_name("fork.json")).write_text(json.dumps(saved))
    table = Sitting(race, start=str(file))
    assert table.ask("branch", number=0)["screen"]["rules"] == "--read overshoot=never"


@pytest.mark.parametrize("text", ["", "[]", '{"plays": 1}', '{"format": 1, "plays": [{}]}'])
def test_a_damaged_replay_is_refused_and_the_game_stays(race, text):
    table = Sitting(race)
    before = steps(table)
    assert "a.json" in table.ask("upload", name="a.json", text=text)["error"]
    assert steps(table) == before


@pytest.mark.slow
def test_the_faqs_examples_open(race):
    race.write_text(RACE + 'edge far "What if I run far?": when at[p1] > 6\n')
    table = Sitting(race)
    table.ask("faq")
    table.open("What if I run far?")
    assert int(table.spot("at[p1]")["text"]) > 6


def assert_saved_rightly(table, path):
    table.ask("view", seat=None)
    saved = json.loads(table.ask("save", **{"as": "replay"})["text"])
    assert replays.replay(saved).plays[0][-1].after == table.session.hotseat.state
    case = table.ask("save", **{"as": "case"})["text"]
    spec = loads(f"{path.read_text()}\n{case}", path=path)
    game, pasted = spec.case(spec.cases()[-1])
    run = run_case(Reference(game), pasted)
    assert run.complete and "expect" in case
    assert run.steps[-1].after == table.session.hotseat.state


@pytest.mark.parametrize("opening", [None, "Nearly there", "Does a step count"])
def test_a_play_from_any_opening_is_saved_as_a_replay_and_as_a_case(race, opening):
    table = Sitting(race, Configuration(readings={"overshoot": "never"}))
    if opening:
        table.open(opening)
        table.ask("resume")
    table.play(Random(0), 2)
    assert_saved_rightly(table, race)


@pytest.mark.slow
@pytest.mark.parametrize("name", [*catalogue.shipped(), *sorted(EXAMPLES.glob("*.rules"))], ids=str)
def test_a_play_of_any_game_is_saved_as_a_case_that_passes(name):
    table = Sitting(name)
    table.play(Random(0), 15)
    assert_saved_rightly(table, load(name).path)


@pytest.mark.slow
@pytest.mark.parametrize("agent", ["search:50", "trained:0.2", "best"])
def test_any_agent_takes_a_seat(agent):
    table = Sitting(example("tic_tac_toe"), agents=f"{agent},human")
    table.play(Random(2), 9)
    assert table.screen["next"] == "over" and table.screen["winners"] == [0]


def test_the_table_answers_while_an_agent_thinks_and_a_late_move_is_dropped(race, monkeypatch):
    table, has_begun, may_end = Sitting(race), Event(), Event()

    def slowly(self, engine, line, name, legal, seed):
        has_begun.set()
        may_end.wait()
        return legal[0], []

    monkeypatch.setattr(Thinker, "move", slowly)
    table.click("#move/0")
    (thread := Thread(target=table.commands.answer, args=["think", {}], daemon=True)).start()
    has_begun.wait()
    table.ask("undo")
    may_end.set()
    thread.join()
    assert not any("move" in each for each in steps(table))


def test_a_clue_says_which_card_it_is_about():
    table = Sitting(example("hanabi"))
    table.press("Clue rank …")
    table.click(table.offer["buttons"][0][1])
    details = table.screen["story"]["entries"][-1]["details"]
    assert all(f"place {n} is" in line for n, line in zip(range(1, 6), details, strict=False))
