from fractions import Fraction

import pytest

from engines.reference import Reference
from tests.support.snippets import CARDS, Play, automatic, game_of, run, source

NUMBERS = "var n: 0..99 = 0\nvar die: 1..6 = 1\nvar score[Player][1..2]: 0..9 = 1"


@pytest.mark.parametrize(
    ("statements", "n"),
    [
        ("n = 5\nn += 3\nn -= 1", 7),
        ("let was = n\nn = 9\nn += was", 9),
        ("let x = 1\nif true:\n  let x = 5\n  n = x\nn += x", 6),
        ("if n > 0: n = 1\nelif n == 0: n = 2\nelse: n = 3", 2),
        ("for x in 1..5 if n < 4:\n  n += x", 6),
        ("n = 2\nfor x in 1..n:\n  n += 1", 4),
        ("for x in 1..5:\n  n += 1\n  if x == 2: end", 2),
        ("leave\nn = 9", 1),
        ("n = 4\ntwice(n)", 12),
        ("while n < 3, at most 3 times: n += 1", 3),
        ("n = 5\nswap n with die\nn += 10 * die", 51),
        ("n = 5\nreset n", 0),
        ("score[p1][2] = 5\nscore[p2][2] = 7\nreset score[p1]\nn = total", 10),
        ("score[p1][1] = 5\nscore[p2][2] = 7\nreset score, die\nn = total", 4),
    ],
)
def test_control_and_variables(statements, n):
    rules = """
        rule leave:
            for x in 1..3:
                n += 1
                end
        rule twice(by: 0..9):
            n += by
            n += by
        define total = sum(score[p][i] for p in Player for i in 1..2)
    """
    play = run(statements, NUMBERS, rules)
    assert (play.step.fault, play.sees()["n"]) == (None, str(n))


@pytest.mark.parametrize(
    ("statements", "table", "hand"),
    [
        ("move 2 of ace from deck to table", "2 ace", "nothing"),
        (
            "move all from deck to table\nmove all from table to table",
            "3 ace, 2 two, joker",
            "nothing",
        ),
        ("add 2 of joker to table\nremove 1 of joker from table", "joker", "nothing"),
        ("move 0 of ace from table to hand[p1]\ndraw 0 from table to deck", "nothing", "nothing"),
        ("move two from deck to table\nadd ace to hand[p1]", "two", "ace"),
        ("add 2 of ace to table\nremove the_best from table", "ace", "nothing"),
        ("move [ace, two, two] from deck to hand[p1]", "nothing", "ace, 2 two"),
        (
            "add 2 of ace to table\nadd 1 of two to hand[p1]\nswap table with hand[p1]",
            "two",
            "2 ace",
        ),
        ("let z = hand[p1] if n == 0 else hand[p2]\nn = 1\nadd 1 of ace to z", "nothing", "ace"),
        ("give(table, [two])\ngive(hand[p1], [ace])", "two", "ace"),
    ],
)
def test_bags(statements, table, hand):
    give = "rule give(to: bag of Card, cards: bag of Card):\n  move cards from deck to to"
    play = run(statements, CARDS, NUMBERS, give, "define the_best =\n  min(c for c in table)")
    assert (play.step.fault, play.sees()["table"], play.sees()["hand[p1]"]) == (None, table, hand)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("n -= 1", "`n` would be -1, outside 0..99"),
        ("score[p1][n] = 0", "the index of `score` would be 0, outside 1..2"),
        ("move 4 of ace from deck to table", "4 ace must leave deck, which holds 3"),
        ("remove 1 of ace from table", "1 ace must leave table, which holds 0"),
        ("draw 7 from deck to table", "7 must be drawn from deck, which holds 6"),
        ("add 2 of joker to deck", "deck would hold 3 joker, more than twice the supply of 1"),
        ("move -1 of ace from deck to table", "the amount is negative: -1"),
        ("add n - 1 of ace to deck", "the amount is negative: -1"),
        ("draw -1 from deck to table", "the amount is negative: -1"),
        ("reveal n to p3", "the seat would be p3, outside p1..p2"),
        ("let unused = 1 // n", "1 is divided by zero"),
        ("while true, at most 2 times: pass", "the loop goes round more than 2 times"),
        ("roll die among table_of_none", "there is nothing to roll among"),
    ],
)
def test_a_fault_ends_the_step_where_it_happens(statement, message):
    statement = statement.replace("table_of_none", "(x for x in 1..n)")
    play = run(f"die = 2\n{statement}\ndie = 3", CARDS, NUMBERS)
    assert (play.step.fault.message, play.sees()["die"]) == (message, "2")
    assert play.step.ends_play and play.breached == ["faults"]
    assert statement in play.step.fault.span.line_text


def odds(statements, *declarations):
    game = game_of(source(CARDS, NUMBERS, *declarations, automatic(statements)))
    outcomes = Reference(game).outcomes(game.initial, None)
    return {" ".join(o.family.label(n) for o, n in step.outcomes): p for p, step in outcomes}


def test_draws_are_single_and_in_order():
    found = odds("draw 2 from deck to table")
    assert len(found) == 8 and sum(found.values()) == 1
    assert found["ace ace"] == Fraction(1, 5)
    assert found["ace joker"] == found["joker ace"] == Fraction(1, 10)


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("roll die", dict.fromkeys("123456", 1)),
        ("roll die among (1, 1, 1, 2, 2, 6)", {"1": 3, "2": 2, "6": 1}),
        ("roll die among loaded", {"2": 2, "5": 4}),
        ("let five = 1\nroll die among loaded", {"2": 2, "5": 4}),
        ("roll die among (x for x in 1..6 if x % 2 == 0)", {"2": 2, "4": 2, "6": 2}),
        ("roll card among deck", {"ace": 3, "two": 2, "joker": 1}),
    ],
)
def test_rolls(statement, expected):
    loaded = "define five = 5\ntable loaded[1..3]: 1..6 = (five, 2, 5)"
    found = odds(statement, loaded, "var card: Card = ace")
    assert found == {name: Fraction(sixths, 6) for name, sixths in expected.items()}


def test_old_looks_back_to_the_entry_of_the_enclosing_rule():
    rule = """
        rule bump:
            n += 1
            draw 1 from deck to table
            ensure in_rule: old(n) == 5 and n == 6
            ensure zones: size(old(deck)) == 6 and old(table)[ace] == 0 and old(size(table)) == 0
    """
    statements = "n = 5\nbump\nensure in_phase: old(n) == 0\nensure wrong: old(n) == 5\nn = 9"
    play = run(statements, CARDS, NUMBERS, rule)
    assert (play.breached, play.sees()["n"]) == (["ensure:wrong"], "9")


def test_false_checks_are_reported_and_play_goes_on():
    text = source(CARDS, NUMBERS, """
        phase a by p1:
            action lose:
                n += 1
                remove 1 of ace from deck
            action stop: end
        conserve Card
        invariant started: n > 0
        invariant going: phase != over
    """)  # fmt: skip
    play = Play(game_of(text))
    assert play.breached == ["invariant:started"]
    assert play.take("lose").breached == ["conserve:Card"] and not play.step.ends_play
    assert play.step.breaches[0].span.text == "remove 1 of ace from deck"
    assert play.take("stop").breached == ["conserve:Card", "invariant:going"]


def test_narration_keeps_its_template_and_values():
    (said, *_) = run('say "{{{ n + 1 }}} \\"#{deck}\\""', CARDS, NUMBERS).step.events
    assert said.text == '{1} "#3 ace, 2 two, joker"'
    assert said.template == '{{{ n + 1 }}} "#{deck}"'
    assert [(each.shape, each.values) for each in said.shown] == [
        ("value", (1,)),
        ("counts", (3, 2, 1)),
    ]


def test_metrics_and_edges_are_no_part_of_the_state():
    questions = 'metric other = n\nmetric bumps\nedge rare "?"'
    play = run("tally bumps\ntally bumps by 4\nmark rare", NUMBERS, questions)
    assert play.step.tallies == [(1, 1), (1, 4)]
    assert [play.game.sites[site].name for site in play.step.visits] == ["only", "rare"]
    assert play.state[1:] == play.game.initial[1:]
