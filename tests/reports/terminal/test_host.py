import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from cli import main
from engines.play import replay_files, replays
from engines.reference import Reference
from engines.simulation.hotseat import Hotseat, seat_players
from reports.stories.words import Words
from reports.terminal.menus import menu
from reports.terminal.why_not import why_not
from rulespec import catalogue, load, loads

MARKET = str(Path(__file__).parents[2] / "support" / "market.rules")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def play(*lines, game=MARKET, flags=(), code=0):
    typed = "".join(f"{line}\n" for line in lines)
    result = CliRunner().invoke(main, ["play", game, "--seed", "1", *flags], input=typed)
    assert result.exit_code == code, result.output
    return result.output


def moves_in(path):
    (steps,) = replays.replay(replay_files.read(path)).plays
    return [step.move for step in steps if step.move]


def test_a_person_sees_only_their_own_view():
    shown = play("quit")
    assert re.search(r"Player 1's hand: (1 apple|pear|gem)", shown)
    assert "Player 2's hand: 1 unseen" in shown and "The deck: 5 unseen" in shown
    assert re.search(r"1  take\n +2  sell \w+\n +3  rest", shown)


def test_a_game_is_played_to_its_end_and_kept(folder):
    shown = play(*["1"] * 5)
    (saved,) = (folder / "rulespec-replays").iterdir()
    assert "The game ends" in shown and len(moves_in(saved)) == 10


def test_undo_takes_back_the_agents_answer_too_and_rerolls_nothing(folder):
    shown = play("undo", "1", "save one.json", "3", "undo", "undo", "1", "save two.json")
    assert "There is no move to take back." in shown
    assert (folder / "one.json").read_text() == (folder / "two.json").read_text()
    assert len(moves_in(folder / "two.json")) == 2


def test_a_saved_game_goes_on(folder):
    play("1", "save game.json")
    play("1", "save game.json", flags=["--from", "game.json"])
    assert len(moves_in(folder / "game.json")) == 4


def test_saving_overwrites_nothing_but_a_replay(folder):
    (folder / "notes.txt").write_text("mine")
    assert "is no saved game" in play("1", "save notes.txt")
    assert (folder / "notes.txt").read_text() == "mine"


def test_a_move_can_be_typed_as_it_is_listed(folder):
    play("3", "save one.json")
    play("  REST ", "save two.json")
    assert (folder / "one.json").read_text() == (folder / "two.json").read_text()


def test_the_command_to_go_on_keeps_the_agents_and_the_language():
    shown = play("1", flags=["--agents", "search:5", "--lang", "zh-TW"])
    assert re.search(r"--from \S+ --agents search:5 --lang zh-TW", shown)


def test_a_deal_of_one_card_at_a_time_is_told_as_one_step():
    shown = play("quit", game="cheaty-mages")
    assert shown.count("Drawing spells") == 1 and "Player 2's hand: 1 unseen (8 times)" in shown


def test_nonsense_changes_nothing(folder):
    shown = play("0", "99", "²", "9" * 5000, "", "dance", "why dance")
    assert "Choose a number from 1 to 3." in shown and "No such move is known." in shown
    assert not list(folder.iterdir())


def test_two_people_hand_the_terminal_over():
    shown = play("", "3", "", "", "quit", flags=["--agents", "human,human"])
    first, second = shown.split("Let Player 2 sit here")
    assert not re.search(r"Player 2's hand: (?!1 unseen)", first)
    assert not re.search(r"Player 1's hand: (?!1 unseen)", second)
    assert "Player 2 to choose" in second


def test_seats_are_checked():
    for typed in ("human,random", "human,nobody", "nobody"):
        shown = play(flags=["--players", "3", "--agents", typed], code=2)
        assert f"--agents {typed}: error" in shown
    assert "no seat is left for you" in play(flags=["--agents", "random,random"], code=2)
    assert "Player 3 to choose" in play(flags=["--agents", "random,random,human"])


def test_a_searching_agent_answers():
    assert "Player 2:" in play("1", flags=["--agents", "search:20"])


def test_a_dead_end_in_the_rules_is_told():
    shown = play(*["1"] * 9, flags=["--with", "no_rest", "--with", "long_day"], code=1)
    assert "has no legal move" in shown


GUESS = """
players 1
var answer: 1..9 = 7, hidden
ranking p by 0
phase asking by p1:
    action guess(n: 1..9, m: 1..9):
        require n != 2 else "two is unlucky"
        require n != answer else "that is the answer"
        goto later
phase later by p1:
    action leave:
        end
"""


@pytest.mark.parametrize(
    ("asked", "told"),
    [
        ("can't I guess 2 5?", ["You cannot guess (2; 5): two is unlucky."]),
        ("guess 7 1", ["You cannot guess (7; 1): the rules do not allow it."]),
        ("gues 3 3", ["You can guess (3; 3)."]),
        ("leave", ["You cannot leave at this point of the game."]),
        (
            "",
            [
                "You cannot guess (2; 1): two is unlucky.",
                "Some moves are refused for a reason that you cannot see.",
            ],
        ),
    ],
)
def test_why_not_gives_the_reason_unless_it_is_secret(asked, told):
    game = loads(GUESS).game()
    assert why_not(Words(game), Reference(game), game.initial, asked) == told


@pytest.mark.parametrize(
    ("asked", "told"),
    [
        ("offer 2 sheep to player 2 claiming cow", "2 sheep to Player 2, claiming cow: you must"),
        ("offer p1 pig pig", "1 pig to Player 1, claiming pig: the offer must go to another"),
        ("can't I play a burgler?", "you have no burglar"),
        ("offer goat p2 goat", "You can offer 1 goat to Player 2, claiming goat."),
    ],
)
def test_a_question_is_understood_in_the_words_of_the_menu(asked, told):
    game = load("barnyard-roundup").game()
    hotseat = Hotseat(game, seat_players(game, None), seed=3)
    (answer,) = why_not(Words(game), hotseat.engine, hotseat.state, asked)
    assert told in answer


@pytest.mark.parametrize("name", catalogue.shipped())
def test_every_legal_move_is_reached_through_the_menus(name):
    game = load(name).game()
    hotseat, words = Hotseat(game, seat_players(game, None), seed=2), Words(game)

    def reached(moves):
        options = menu(words, hotseat.state, moves)
        assert len({each.text for each in options}) == len(options)
        return [m for o in options for m in (o.moves if len(o.moves) == 1 else reached(o.moves))]

    for turn in range(12):
        if hotseat.moves:
            assert sorted(reached(hotseat.moves)) == sorted(hotseat.moves)
            hotseat.play(hotseat.moves[turn % len(hotseat.moves)])
