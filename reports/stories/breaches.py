"""What went wrong in a play, for a reader who has no spec to look at, and in their language.

Engines word a breach for the spec's author, and that text is all that a cached result keeps. So it
is read back here. A message that is not recognised stays as it is, and counts as untranslated.
"""

import re
from collections.abc import Callable

from engines.steps import Breach
from reports.stories.words import Pieces, Words, spaced
from rulespec import ir

_MISCOUNT = re.compile(r"(\d+) (\w+) where (\d+) should be")


def account(words: Words, breach: Breach) -> str:
    """A clause, with no capital and no full stop."""
    return _Accounts(words, breach.check).of(breach.message)


class _Accounts:
    def __init__(self, words: Words, check: ir.Check) -> None:
        self._words, self._check = words, check

    def of(self, message: str) -> str:
        for pattern, worded in (self._pieces() | self._values() | self._claims()).items():
            if found := re.fullmatch(pattern, message):
                return worded(*found.groups())
        self._words.tr.left_in_english(message)
        return self._words.message(message)

    def _pieces(self) -> dict[str, Callable[..., str]]:
        tr, place = self._words.tr, self._thing
        return {
            r"(\d+) (\w+) must leave (.+), which holds (\d+)": lambda n, kind, zone, held: tr(
                "{pieces} must be taken from {place}, which has {count} of them",
                pieces=self._some(zone, kind, int(n)),
                place=place(zone),
                count=held,
            ),
            r"(\d+) must be drawn from (.+), which holds (\d+)": lambda n, zone, held: tr(
                "{amount} must be drawn from {place}, which holds {count}",
                amount=n,
                place=place(zone),
                count=held,
            ),
            r"(.+) would hold (\d+) (\w+), more than twice .* (\d+)": lambda zone, n, kind, own: tr(
                "{place} would hold {pieces}, but the game has only {count}",
                place=place(zone),
                pieces=self._some(zone, kind, int(n)),
                count=own,
            ),
            r"(.+) has room for only (\d+)": lambda zone, room: tr(
                "{place} has room for only {count}", place=place(zone), count=room
            ),
            r"(.+) holds (\d+), so it has no positions? (.+)": lambda zone, held, at: tr(
                "{place} holds {count}, so there is nothing at position {position}",
                place=place(zone),
                count=held,
                position=at.replace(" to ", "-"),
            ),
            r"`(\w+)` holds too few of that kind": lambda zone: tr(
                "{place} holds too few of that kind", place=place(zone)
            ),
            r"the amount is negative: (.+)": lambda amount: tr(
                "the rules call for {amount} pieces", amount=amount
            ),
            r"the zones hold (.+)": self._miscounts,
        }

    def _values(self) -> dict[str, Callable[..., str]]:
        tr = self._words.tr
        return {
            r"`(\w+)` would be (.+), outside .+": lambda name, value: tr(
                "{thing} would be {value}, which the rules do not provide for",
                thing=self._thing(name),
                value=tr("none") if value == "none" else self._words.message(value),
            ),
            r".+ would be .+, outside .+": lambda: tr(
                "the rules call for a player, piece, place or number that is not there"
            ),
            r"`\w+` is given nothing to choose from|there is nothing to roll among": lambda: tr(
                "one must be picked, but there is nothing to pick from"
            ),
            r"(.+) is divided by zero": lambda number: tr(
                "{number} is divided by zero", number=number
            ),
            r"the loop goes round more than (\d+) times": lambda limit: tr(
                "a rule repeats more than {count} times", count=limit
            ),
        }

    def _claims(self) -> dict[str, Callable[..., str]]:
        tr, seat = self._words.tr, self._words.message
        return {
            r"it is false here": lambda: tr("it is false after the last step"),
            r"(\w+) has no legal move": lambda player: tr(
                "{player} has no legal move", player=seat(player)
            ),
            r"(\w+) learns of `([^`]+)` from .+": lambda player, secret: tr(
                "the last step tells {player} something about {thing}",
                player=seat(player),
                thing=self._thing(secret),
            ),
            r"(\w+) can tell two plays apart by .+": lambda player: tr(
                "the last step tells {player} something that should be hidden", player=seat(player)
            ),
            r"the game can no longer end: whatever .+": lambda: tr(
                "whatever the players and chance do from here, the game cannot end"
            ),
            r"the game can no longer end: (?:every way on meets a fault \((.+)\)|(.+))": (
                lambda fault, other: tr(
                    "the game can no longer end: {reason}", reason=self.of(fault or other)
                )
            ),
            r"the position repeats|a play can return to an earlier state.*|": lambda: tr(
                "the same position comes round again"
            ),
            r"(\w+) has kept to the strategy.+": lambda player: tr(
                "{player} has kept to the plan, and yet it has failed", player=seat(player)
            ),
            r"(\w+) has no legal move that the strategy allows": lambda player: tr(
                "{player} has no legal move that keeps to the plan", player=seat(player)
            ),
            r"the strategy reads .*`(.+)`, which (\w+) cannot see": lambda secret, player: tr(
                "the plan depends on {thing}, which {player} cannot see",
                thing=self._thing(secret),
                player=seat(player),
            ),
        }

    def _thing(self, label: str) -> str:
        """One instance of a zone or a variable, or all of them."""
        words, name = self._words, label.partition("[")[0]
        if instance := words.instance(label):
            return words.storage(*instance)
        for kind, stored in (("zone", words.game.zones), ("var", words.game.variables)):
            if any(each.name == name for each in stored):
                return words.name(kind, name)
        return words.text(spaced(name))

    def _some(self, zone: str, kind: str, count: int) -> str:
        family = next(each for each in self._words.places if each.label == zone).zone.supply.family
        return self._words.pieces(family, Pieces({family.labels.index(kind): count}))

    def _miscounts(self, text: str) -> str:
        words, name = self._words, self._check.subject
        family = next(s.family for s in words.game.supplies if s.family.name == name)
        return words.tr("; ").join(
            words.tr(
                "the count of {pieces} in the game is {count}, but should be {copies}",
                pieces=words.value(family, family.labels.index(kind), 2),
                count=count,
                copies=copies,
            )
            for count, kind, copies in _MISCOUNT.findall(text)
        )
