import json

import pytest

from engines import causes
from engines.agents.registry import seat_agents
from engines.facts import Shown
from engines.play.replays import record, record_fork, replay
from engines.reference import Reference
from engines.simulation.simulator import Setup, Simulator
from engines.steps import Breach, Move
from engines.views import observe
from properties.verdicts import CheckReport, Finding, Location, Obstacle, Result, Witness
from reports.commands.check import check_json, check_text
from reports.commands.replay import replay_json, replay_text, step_through
from reports.faqs.sentences import narrated
from reports.output.documents import ReplayFolder
from reports.stories.plays import step_summary, story
from reports.stories.tabletop import table_lines
from reports.stories.words import Words, place_in_spec
from rulespec import Configuration, InputError, catalogue, ir, load, loads

SPEC = """
game "Pass it on"
players 2..3
pieces Card:
    2 ace
    2 old_king
zone deck: bag of Card, hidden, full
zone hand[Player]: bag of Card, private
zone pile: bag of Card, public
var turn: Player = p1
var tell: bool = false
var ledger: 0..9 = 0
ambiguity telling "Does a peek tell?":
    reading loud "Yes"
    reading quiet "No"
labels:
    value ace "ace" "aces"
    zone deck "the deck"
    zone hand "a hand" "{1}'s hand"
    var ledger ""
    action lay "lay a card" "lay {card} on the pile"
phase deal:
    for p in Player:
        draw 1 from deck to hand[p]
    goto playing
phase playing by turn:
    action lay(secret card: Card):
        require hand[turn][card] > 0 else "you do not hold it"
        move 1 of card from hand[turn] to pile
        ledger += 1
        say "{turn} is out of cards."
        turn = next(turn)
    action peek:
        require size(hand[turn]) > 0 else "your hand is empty"
        tell = telling == loud and hand[turn][ace] > 0
ranking p by 0
variant calm "Peeks are quiet":
    set telling = quiet
"""
ACE, KING = 0, 1
PEEK = Move(1, ())


def played(game, dealt, *moves):
    engine, outcomes = Reference(game), iter(dealt)
    steps = [engine.start()]
    for move in (None, *moves):
        steps.append(engine.step(steps[-1].after, move, lambda odds: next(outcomes)))
    halt = engine.choices(steps[-1].after)
    return steps if isinstance(halt, list) else [*steps, halt]


@pytest.fixture(scope="module")
def spec():
    return loads(SPEC)


@pytest.fixture(scope="module")
def stuck(spec):
    return played(spec.game(), (ACE, KING), Move(0, (ACE,)), Move(0, (KING,)))


def test_a_story_says_who_did_what_what_changed_and_where(spec, stuck):
    assert story(Words(spec.game()), stuck[:3]) == [
        "  1. Deal  [spec.rules:22]",
        "     - From the deck to Player 1's hand: 1 ace",
        "     - From the deck to Player 2's hand: old king",
        "  2. Player 1: lay ace on the pile  [spec.rules:27]",
        "     Player 1 is out of cards.",
        "     - From Player 1's hand to pile: 1 ace",
        "     - Turn: Player 1 → Player 2",
    ]


def test_a_seat_is_told_neither_secret_arguments_nor_hidden_cards(spec, stuck):
    told = "\n".join(story(Words(spec.game()), stuck[:3], seat=1))
    assert "From the deck to Player 1's hand: 1 unseen" in told
    assert "Player 1: lay a card  [" in told and "lay ace" not in told


@pytest.mark.parametrize("name", catalogue.shipped())
def test_a_seats_story_depends_only_on_what_it_observes(name):
    """Openings that differ only out of a seat's sight are told alike."""
    game = load(name).game()
    simulator = Simulator(
        game, Setup(agents=seat_agents(game, ["random"]), max_moves=0), engine="reference"
    )
    words, seen = Words(game), {}
    for number in range(40):
        step = simulator.steps(number)[1]
        for seat in range(game.players):
            told = (
                step_summary(words, step, seat),
                table_lines(words, Reference(game), step.after, seat),
            )
            assert seen.setdefault((seat, observe(game, step, seat)), told) == told


def test_a_draw_is_told_before_what_depends_on_it():
    game = loads(
        SPEC.replace("    goto playing", "    move all from hand[p1] to pile\n    goto playing")
    ).game()
    assert step_summary(Words(game), played(game, (ACE, KING))[1]).details[:2] == (
        "From the deck to Player 1's hand: 1 ace",
        "From Player 1's hand to pile: 1 ace",
    )


def test_bookkeeping_is_shown_only_on_request(spec, stuck):
    assert "Ledger" not in "".join(story(Words(spec.game()), stuck))
    assert "Ledger: 0 → 1" in "".join(story(Words(spec.game(), bookkeeping=True), stuck))


def test_a_long_story_keeps_its_end_and_its_numbers(spec):
    lines = story(Words(spec.game()), played(spec.game(), (KING, KING), *[PEEK] * 9), last=2)
    assert [line[:20].strip() for line in lines] == [
        "(8 earlier step",
        "9. Player 1: peek",
        "10. Player 1: peek",
    ]


def test_a_board_is_drawn(tmp_path):
    (tmp_path / "floor.map").write_text("layer door: D = yes, o = no\no o\n. D\n")
    text = """
players 1
board Cell(door: bool = false) from "floor.map"
var guard: Cell = a1, hidden
picture c in Cell:
    "G" means "the guard" if guard == c
    "+" if c.door
    "."
phase over_already:
    end
ranking p by 0
"""
    game = loads(text, path=tmp_path / "spec.rules").game()
    lines = [table_lines(Words(game), Reference(game), game.initial, seat) for seat in (None, 0)]
    assert lines[0] == ["   a b", " 1 G .", " 2   +", "G the guard", "Guard: a1"]
    assert lines[1] == ["   a b", " 1 . .", " 2   +"]


def test_a_shipped_file_is_named_from_the_package():
    span = load("barnyard-roundup").game().phases[0].span
    assert place_in_spec(span).startswith("rulespec/games/barnyard_roundup/")


def violated(spec, game, finding, **more):
    check = finding.breach.check
    saved = record(spec, game, finding.steps, check=check, twin=finding.twin, loop=finding.loop)
    return Result(check, game, "violated", "simulation", witness=Witness(finding, saved), **more)


@pytest.fixture(scope="module")
def report(spec, stuck):
    game, three = spec.game(), spec.game(Configuration(players=3))
    calm = spec.game(Configuration(variants=("calm",)))
    span = game.phases[1].actions[1].procedure.span
    one, other = (tuple(played(game, (card, KING), PEEK)) for card in (ACE, KING))
    cause = causes.Leak(Shown.one(game.seats, 1), causes.Channel("ending"))
    leak = Finding(one, Breach(ir.NO_LEAK, span, cause), other, 1)
    endless = Finding(other, Breach(ir.TERMINATES, span, causes.Repeats()), loop=1)
    obstacle = Obstacle(Location(("laying",), "lay"), "may_happen", (("ledger", ("9",)),))
    results = (
        violated(spec, game, Finding(tuple(stuck), stuck[-1].breaches[0])),
        violated(spec, game, leak),
        violated(spec, game, endless, known="a peek is free"),
        Result(
            ir.Check.parse("faults"),
            game,
            "open",
            detail="100 games were played.",
            obstacle=obstacle,
        ),
        Result(ir.Check.parse("faults"), three, "proved", "z3"),
        Result(ir.Check.parse("ensure:idle"), game, "proved", "z3", vacuous=True),
        *(Result(ir.Check("case", f"number_{n}"), game, "proved", "exhaustive") for n in range(50)),
        Result(ir.Check.parse("no_leak"), calm, "proved", "z3"),
    )
    return CheckReport(spec, (game, three, calm), results, unreached=game.sites[:1])


def test_check_tells_the_grid_and_each_finding(report, tmp_path):
    text = check_text(report, ReplayFolder(tmp_path))
    rows = [line.split() for line in text.split("\n")]
    assert ["faults", "open", "proved"] in rows
    assert ["cases", "50", "proved"] in rows and "number_7" not in text
    assert ["never_stuck", "VIOLATED"] in rows and ["terminates", "known"] in rows
    assert ["--with", "calm", "mends", "no_leak"] in rows
    for expected in (
        "Player 1 has no legal move",
        "To lay a card: you do not hold it",
        "The plays look the same to Player 2 until their last step.",
        "Tell: in one play, yes; in the other, no",
        "Hint: to end on a hidden condition",
        "This is known: a peek is free",
        "so it can repeat for ever",
        "100 games were played.",
        "ledger = 9",
        "ensure:idle with 2 players",
        "phase `deal`",
    ):
        assert expected in text
    saved = sorted(tmp_path.iterdir())
    assert len(saved) == 3 and all(f"rulespec replay {path}" in text for path in saved)


def test_check_json_has_the_fixed_keys(report, spec):
    checks = json.loads(json.dumps(check_json(report)))["checks"]
    fixed = {"name", "players", "verdict", "method", "known", "changed", "vacuous", "replay"}
    assert len(checks) == len(report.results) and all(fixed <= set(each) for each in checks)
    assert replay(checks[0]["replay"], spec=spec).plays[0][-1].kind == "halt"
    assert checks[-1]["with"] == ["calm"] and checks[-1]["replay"] is None


def test_a_replay_of_a_leak_names_who_learns(report, spec):
    replayed = replay(report.results[1].witness.replay, spec=spec)
    assert "look the same to Player 2" in replay_text(replayed)
    assert "look the same to Player 1" not in replay_text(replayed)
    assert "ace" not in json.dumps(replay_json(replayed, view="p2")["plays"])
    with pytest.raises(InputError, match="no seat `p3`"):
        replay_text(replayed, view="p3")


def test_two_readings_share_their_first_steps(spec):
    games = spec.game(), spec.game(Configuration.from_flags(readings=["telling=quiet"]))
    plays = [played(game, (ACE, KING), PEEK) for game in games]
    text = replay_text(replay(record_fork(spec, games, plays, 2), spec=spec))
    default, quiet = text.split("With --read telling=quiet:")
    assert text.count("1. Deal") == 1 and text.count("2. Player 1: peek") == 2
    assert "Tell: no → yes" in default and "Tell: no → yes" not in quiet


class Scripted:
    def __init__(self, *answers):
        self.answers, self.shown = iter(answers), []

    def show(self, text):
        self.shown.append(text)

    def ask(self, prompt):
        return next(self.answers, None)


def test_stepping_goes_both_ways_and_switches_views(spec, stuck):
    terminal = Scripted("", "b", "v p2", "what", "e")
    step_through(replay(record(spec, spec.game(), stuck), spec=spec), terminal)
    _, first, second, back, seen, usage, last = terminal.shown
    assert first == back and "2. Player 1: lay ace" in second
    assert "Player 1's hand: 1 unseen" in seen and usage.startswith("Enter")
    assert "4. Player 1 cannot move" in last


def last_beat(body, ranking="0", seat=None):
    """Of a game of one move, in which p1 holds two aces."""
    game = loads(f"""
game "One move"
players 2
pieces Card(rank: 1..2):
    2 ace(rank=1)
    2 king(rank=2)
zone deck: bag of Card, hidden, full
zone hand[Player]: bag of Card, private
zone pile: row of 2 Card, hidden
var points[Player]: 0..200 = 0
define aces(p: Player) = hand[p][ace]
define fine(p: Player) = -points[p]
phase deal:
    move 2 of ace from deck to hand[p1]
    move 2 of king from deck to pile
    points[p1] = 156
    goto playing
phase playing by p1:
    action go(secret card: Card, named: Card):
        {body}
        end
ranking p by {ranking}
""").game()
    step = Reference(game).step(played(game, ())[-1].after, Move(0, (ACE, KING)), None)
    words = Words(game)
    return step_summary(words, step, seat), narrated(words, step)


@pytest.mark.parametrize("said", ["The first player never wins.", "Nobody can win"])
def test_the_result_is_told_whatever_the_narration_says(said):
    assert last_beat(f'say "{said}"', "points[p]")[0].narration == (
        said,
        "The game ends, and Player 1 wins. Scores: 156 for Player 1, 0 for Player 2.",
    )


def test_small_scores_are_told_unless_the_key_only_names_the_winner():
    assert "Scores: 1 for Player 1" in last_beat("points[p1] = 1", "points[p]")[0].narration[0]
    assert "Scores" not in last_beat("pass", "1 if points[p] > 0 else 0")[0].narration[0]


@pytest.mark.parametrize(
    "key", ["-points[p]", "fine(p)", "-1 * points[p]", "-points[p] - size(deck)"]
)
def test_a_lowest_score_is_told_as_players_count_it(key):
    assert last_beat("pass", key)[0].narration == (
        "The game ends, and Player 2 wins. Scores (lowest wins): 156 for Player 1, 0 for Player 2.",
    )


def test_a_score_that_is_merely_below_zero_keeps_its_sign():
    assert "Scores: -146 for Player 1" in last_beat("pass", "10 - points[p]")[0].narration[0]


def test_a_move_is_told_though_the_narration_happens_to_spell_its_arguments():
    assert last_beat('say "Peace talks are working."')[1][0].startswith("Player 1 chooses to go")
    assert last_beat('say "An {card} and a {named}."')[1][0] == "An ace and a king."


@pytest.mark.parametrize(
    ("revealed", "told"),
    [
        ("hand[p1][card]", ", the count of ace in Player 1's hand: 2"),
        ("named in hand[p1]", ", whether Player 1's hand holds king: no"),
        ("pile[1].rank == 2", ", whether the rank of pile, place 1 is 2: yes"),
        ("size(pile)", ", the size of pile: 2"),
        ("aces(p1)", ", aces (Player 1): 2"),
        ("aces(p1) > aces(p2)", ", whether aces (Player 2) is less than aces (Player 1): yes"),
        ("card", ", card: ace"),
        ("aces(actor) * 3 + 1", ": 7"),
    ],
)
def test_a_reveal_is_told_in_words_and_never_as_source(revealed, told):
    assert last_beat(f"reveal {revealed}")[0].details == (f"Shown to everyone{told}",)


@pytest.mark.parametrize("revealed", ["hand[p1][card]", "hand[p2][the_kind]", "card.rank"])
def test_the_wording_of_a_reveal_gives_away_no_secret(revealed):
    body = f"let the_kind = pile[1]\n        reveal {revealed}"
    (told,) = last_beat(body, seat=1)[0].details
    assert "ace" not in told and "king" not in told


def test_like_answers_to_several_questions_are_all_told():
    body = "for n in 1..2: reveal pile[n].rank == 2"
    assert len(last_beat(body, seat=1)[0].details) == 2
