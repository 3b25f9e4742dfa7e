"""How each kind of doubt is put. These texts go into a spec, and reports translate them."""

from collections.abc import Iterator
from typing import NamedTuple


class Question(NamedTuple):
    """`readings` has a text for each name, and the spec's own comes first."""

    text: str
    readings: dict[str, str]


_BELOW_ZERO = "Can {thing} go below zero?"
_RUNS_OUT = "What happens when {thing} runs out?"
_ENDS = "The game ends at once"
_SHARE = {"shared": "They share the win", "later_seat": "The one who is later in turn order wins"}
_OPTIONAL = "May a player decline to {thing}?"
_MUST, _MAY = "No, they must if they can", "Yes, it is their choice"
_ROUNDING = "In “{thing}”, is a fraction rounded down or up?"
_DOWN, _UP = "Rounded down", "Rounded up"
_EXACTLY = "In “{thing}”, does exactly {limit} count?"
_INCLUDED, _EXCLUDED = "Yes, the limit itself is included", "No, it must be passed"
_NONE = "In “{thing}”, may a player choose none?"
_NONE_TOO, _ONE = "Yes, none is allowed", "No, at least one"
_STOPS, _GOES_ON = "No, it stops at zero", "Yes, it can be negative"
_AS_WRITTEN = {"as_written": "As in `{before}`", "otherwise": "As in `{after}`"}

# The likeliest to be worth asking come first.
QUESTIONS = {
    "tie": Question("What if players tie for the win?", _SHARE),
    "second_tie": Question("What if players are still tied after the last tie-break?", _SHARE),
    "no_floor": Question(_BELOW_ZERO, {"goes_on": _GOES_ON, "stops": _STOPS}),
    "floor": Question(_BELOW_ZERO, {"stops": _STOPS, "goes_on": _GOES_ON}),
    "counted": Question(
        "In the tie-break, does everything in “{thing}” count, or only what is scored?",
        {"all_count": "Everything counts", "scored_only": "Only what is scored counts"},
    ),
    "reshuffled": Question(_RUNS_OUT, {"refilled": "It is refilled", "game_ends": _ENDS}),
    "empty": Question(_RUNS_OUT, {"play_goes_on": "Play goes on without it", "game_ends": _ENDS}),
    "rounded_down": Question(_ROUNDING, {"down": _DOWN, "up": _UP}),
    "rounded_up": Question(_ROUNDING, {"up": _UP, "down": _DOWN}),
    "picked": Question(
        "In “{thing}”, which of several tied players is it?",
        {"earliest": "The earliest in turn order", "latest": "The latest in turn order"},
    ),
    "order": Question(
        "In “{thing}”, which comes first: {first}, or {second}?",
        {"as_listed": "First {first}", "reversed": "First {second}"},
    ),
    "included": Question(_EXACTLY, {"included": _INCLUDED, "excluded": _EXCLUDED}),
    "excluded": Question(_EXACTLY, {"excluded": _EXCLUDED, "included": _INCLUDED}),
    "may": Question(_OPTIONAL, {"may": _MAY, "must": _MUST}),
    "must": Question(_OPTIONAL, {"must": _MUST, "may": _MAY}),
    "none_allowed": Question(_NONE, {"none_too": _NONE_TOO, "at_least_one": _ONE}),
    "none_refused": Question(_NONE, {"at_least_one": _ONE, "none_too": _NONE_TOO}),
    "yourself": Question(
        "In “{thing}”, may a player choose themselves?",
        {"others_only": "No, only another player", "anyone": "Yes, any player"},
    ),
    "pronoun": Question("In “{thing}”, which of the players is meant?", _AS_WRITTEN),
    "any": Question("In “{thing}”, is it any one, or all of them?", _AS_WRITTEN),
    "and_or": Question("In “{thing}”, which goes first, the “and” or the “or”?", _AS_WRITTEN),
}

# What stands in a blank, where the spec has no word for it.
TOTAL, RESULT = "a player's total", "the final result"
DRAWING, MOVING = "drawing from {thing}", "moving pieces to {thing}"


class Phrase(NamedTuple):
    """A text with blanks. `context` is its kind in a catalogue, and `code` is never translated."""

    text: str
    context: str | None = None
    blanks: tuple[tuple[str, "Phrase"], ...] = ()

    def __str__(self) -> str:
        blanks = {name: str(each) for name, each in self.blanks}
        return self.text.format_map(blanks) if blanks else self.text


def texts() -> Iterator[str]:
    for each in QUESTIONS.values():
        yield from (each.text, *each.readings.values())
    yield from (TOTAL, RESULT, DRAWING, MOVING)
