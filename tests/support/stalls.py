"""A small game on disk, to be edited between runs of `faq`."""

import json
from pathlib import Path

from click.testing import CliRunner

from cli import main

FEW = ["--games", "12", "--engine", "reference", "--jobs", "1"]
STALL = """\
game "Stall"
players 2
pieces Card(points: 0..9):
    3 apple(points=1)
    2 pear(points=2)
option rounds: 1..9 = 4
zone deck: bag of Card, hidden, full
zone hand[Player]: bag of Card, private
zone shelf: bag of Card, public
var turn: Player = p1
var turns: 0..9 = 0
var coins[Player]: 0..99 = 0
var lidded: bool = false

ambiguity rest_pay "Does resting pay a coin?":
    reading unpaid "No, resting pays nothing"
    reading paid "Yes, one coin"

phase dealing:
    source "Deal one card each." at "Set-up"
    for p in Player: draw 1 from deck to hand[p]
    goto trading

phase trading by turn:
    action sell(card in hand[turn]):
        source "A sold card pays its points." at "Selling 2"
        move card from hand[turn] to shelf
        coins[turn] += card.points
        lidded = true
        if size(shelf) == 2:
            situation "I sell the second card"
            answer "You get three coins more."
            coins[turn] += 3
        finish
    action rest:
        source "You may rest." at "page 4"
        if rest_pay == paid: coins[turn] += 1
        finish

rule finish:
    turns += 1
    turn = next(turn)
    if turns == rounds: end

ranking p by coins[p]
    source "The richest player wins." at "End of the game"

case richest "Who wins?":
    answer "The richest player."
    about ranking
    given:
        coins[p2] = 5
        turns = rounds - 1
        goto trading
    play rest
    expect coins[p2] > coins[p1]

case pear "What does a pear pay?":
    answer "Two coins."
    about action sell
    given:
        move pear from deck to hand[p1]
        goto trading
    play sell(pear)
    expect coins[p1] == 2

case resting "I rest. What do I get?":
    answer "Nothing."
    about action rest, ambiguity rest_pay
    given:
        goto trading
    play rest
    expect coins[p1] == 0

case dealt "How many cards do I start with?":
    answer "One."
    about phase dealing
    given:
        goto dealing
    expect size(hand[p1]) == 1

variant dear "Pears are dear":
    set pear.points = 5

labels:
    var turns ""
    action sell "sell a card" "sell {card}"
"""


def run(*arguments, code=0):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == code, result.output
    return result


def faq(*flags, code=0):
    return run("faq", "stall.rules", *FEW, *flags, code=code)


def document(*flags):
    return json.loads(faq("--json", *flags).stdout)


def entries(*flags):
    return {each["id"]: each for each in document(*flags)["entries"]}


def change(file, old, new, *, to=None):
    text = Path(file).read_text("utf-8")
    assert old in text
    Path(to or file).write_text(text.replace(old, new), "utf-8")
