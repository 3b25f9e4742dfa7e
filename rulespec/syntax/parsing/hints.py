"""What to say of a line that does not parse: how it should look, or what a word stands for here."""

from collections.abc import Sequence

MEMBER = "a kind is written as `4 ace(points=9)`; other counts go in brackets: `(players) ace`"
VALUE = "a value is one word, as in `enum Rank: two, three, big_jack`"
A_KIND = (
    "a kind is changed by `add 2 ace(points=9) to Card`, `remove ace from Card` "
    "or `set ace.points = 8`"
)
LINK = "a link is written as `ash to elm(length=2)`, or with a name, `ferry = ash to elm`"
IN_A_PHASE = "statements go under an `action NAME:`, or in a phase with no `by`"

# By the line's first word.
FORMS = {
    "game": '`game "Title"`',
    "enum": "`enum Suit: hearts, spades`",
    "pieces": '`pieces Card(points: 0..9):` with a line a kind, or `pieces Card from "cards.csv"`',
    "board": '`board Cell(wall: bool) from "floor.map"`, `board Cell: 8 by 8 squares` or '
    '`board Cell: hexes from "isle.map"`',
    "links": '`links Road(length: 1..9) between Town:` with a line a link, or `from "roads.csv"`',
    "regions": "`regions Room of Cell by colour`",
    "subset": "`subset Low of Card: two, three`, or `subset Low: c in Card if c.rank < 4`",
    "type": "`type Face = 1..6`",
    "zone": "`zone deck: bag of Card, hidden, full`, or `zone pile[Player]: row of 5 Card, public`",
    "var": "`var round: 1..9 = 1`, or `var coins[Player][Suit]: 0..9 = 0, private`",
    "option": "`option goal: 1..99 = 21`",
    "table": "`table bonus[Suit]: 0..9 = (hearts = 3, spades = 7)`, or `= (3, 7)`",
    "define": "`define rich(p: Player) = coins[p] > 9`",
    "rule": "`rule pay(p: Player):`, or `rule play(card: Card), at most 4 deep:`",
    "phase": "`phase deal:`, `phase play by turn:` or `phase bid by all p:`",
    "action": "`action lay(card: Card):`, with `require` lines under it to say when",
    "unseen": "`unseen action try(cell: Cell):`",
    "ranking": "`ranking p by coins[p]`; if the lowest wins, `ranking p by lowest coins[p]`",
    "side": "`side p = team[p]`",
    "everybody": "`everybody loses if TEST`",
    "invariant": "`invariant NAME: TEST`; for every player, `all(TEST for p in Player)`",
    "terminates": "`terminates NAME: TEST`",
    "possible": "`possible NAME: GOAL`, or `possible NAME for p in Player: GOAL while TEST`",
    "metric": '`metric NAME "text" = VALUE`, or `metric NAME[c in Card] "text" = VALUE`',
    "secret": "`secret NAME: hand from others until shown in RULE`",
    "case": '`case NAME "question":`',
    "variant": '`variant NAME "text":`',
    "ambiguity": '`ambiguity NAME "question":`',
    "rulebook": '`rulebook en "rules.md"`, with a colon if `no rule` lines follow',
    "ruling": '`ruling AMBIGUITY = READING by "who" on "2027-01-31"`',
    "let": "`let NAME = VALUE`, with no type",
    "for": "`for p in Player:`, or `for n in 1..3 if TEST by KEY, lowest KEY:`",
    "sort": "`sort pile`, or `sort c in pile by lowest c.rank`",
    "ask": "`ask p to discard(card in hand[p]):`, with `or decline` or `if able` before the colon",
    "require": '`require TEST else "reason"`',
    "move": "`move 2 of ace from A to B`, or `move all from A to B`",
    "draw": "`draw 2 from deck to hand[p]`, or `draw up to 2 from A to B, reshuffling C`",
    "add": "`add 2 of ace to A`",
    "remove": "`remove 2 of ace from A`",
    "swap": "`swap A with B`",
    "pass": "`pass hand[p] to next(p) for p in Player`, or `pass` alone to do nothing",
    "roll": "`roll die`, or `roll die among (1, 1, 2)`, where `die` is a variable",
    "end": "`end`, alone, or `end won by PLAYER`",
    "ensure": "`ensure NAME: TEST`",
    "tally": "`tally NAME`, or `tally NAME[p] by 2`",
}
_SERIES = "write a series, as in `all(coins[p] > 0 for p in Player)`"
# Words and signs of other languages, where a line stops making sense at one.
_FOREIGN = {
    "is": "compare with `==` or `!=`; an empty zone is `size(zone) == 0`",
    "where": "did you mean `if`?",
    "mod": "did you mean `%`?",
    "then": "a block opens with `:` alone; as a test, write `a implies b`",
    "<>": "did you mean `!=`?",
    "=>": "did you mean `>=`, or `implies`?",
    "=<": "did you mean `<=`?",
    "->": "did you mean `implies`?",
    "**": "there are no powers; multiply, or look it up in a `table`",
    "*=": "write `x = x * 2`",
    "++": "did you mean `+= 1`?",
    "--": "did you mean `-= 1`?",
}
IN_PLACE_OF_A_VALUE = {
    "for": _SERIES,
    "if": "write `a if TEST else b`, or `TEST implies OTHER`",
}
NO_ELSE = "write `a if TEST else b`; a test that applies only sometimes is `TEST implies OTHER`"
STATEMENTS = {
    "set": "leave out `set`: write `x = 1`",
    "var": "declare a `var` at the margin; `let` names a value here",
    "deal": "did you mean `draw`?",
    "discard": "did you mean `move`?",
    "repeat": "did you mean `for n in 1..3:`?",
    "continue": "put the rest under an `if`",
}
DECLARATIONS = {
    **dict.fromkeys(("const", "constant", "let"), "did you mean `option`, or `define`?"),
    **dict.fromkeys(("def", "function"), "did you mean `define`, or `rule`?"),
    **dict.fromkeys(("deck", "hand", "bag"), "did you mean `zone`?"),
    **dict.fromkeys(("card", "cards"), "did you mean `pieces`?"),
    **dict.fromkeys(("team", "teams", "sides"), "did you mean `side p = VALUE`?"),
    **dict.fromkeys(("everyone", "all", "lose"), "did you mean `everybody loses if TEST`?"),
    "assert": "did you mean `invariant`?",
    "import": "did you mean `include`?",
}


def for_words(words: Sequence[str], at: int) -> str | None:
    """For a line that stops making sense at `at`. A sign of two characters is two tokens."""
    before, here, after = ["", *words, ""][at : at + 3]
    for sign in (here + after, before + here, here):
        if sign in _FOREIGN and not (sign == "->" and words[0] == "define"):
            return _FOREIGN[sign]
    is_series = before in ("all", "any") or [*words[: at + 1]][-6:-4] in (
        ["all", "("],
        ["any", "("],
    )
    return _SERIES if is_series and (here == ":" or after == "in") else None
