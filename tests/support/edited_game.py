"""A small spec in several files, for the tests of editing."""

FILES = {
    "market.rules": """\
game "Market"
players 2
rulebook en "book.md"
include "parts/things.rules"
include "cases.rules"

define rich(p: Player) = coins[p] > goal

rule pay(p: Player, amount: 1..3):
    source "Paying costs coins."
    let left = max(0, coins[p] - amount)
    coins[p] = left
    say "🎲 付 {p} has {left} of {coins[p]}."

phase buying by turn:
    action buy(card in stall):
        require card.suit == red or not rich(turn) else "🎲 too rich"
        move card from stall to hand[turn]
        pay(turn, card.cost)
        turn = next(turn)
        if size(stall) == 0: end

invariant solvent: all(coins[p] >= 1 for p in Player)
variant dear "Dear":
    set goal = 8
    replace define rich(p: Player) = coins[p] > goal + 1
labels:
    var coins "*gold*"
    value ace "Ace"
    action buy "buy" "buys {card}"
""",
    "parts/things.rules": """\
enum Suit: red, black
pieces Card(cost: 1..3, suit: Suit, points: 0..9 = 0) from "cards.csv"
zone stall: bag of Card, public, full
zone hand[Player]: bag of Card, private
var coins[Player]: 0..9 = 5
var turn: Player = p1
option goal: 1..9 = 6
""",
    "parts/cards.csv": 'name,cost,Suit,Pts,bonus,copies\nace,1,Red,2,7,1\n"king",3,black,1,7,1\n',
    "cases.rules": """\
case cheap "What does an ace cost?":
    play buy(ace)
    expect coins[p1] == 4
""",
    "book.md": "# Buying\n\nPaying costs coins. The game ends when the stall is empty.\n",
}


def write(folder, files=FILES):
    """Gives the path of the first."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder / next(iter(files))
