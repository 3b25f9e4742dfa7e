"""What the kernel hands out. Nothing else can make a `Proof`."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Final

from engines.symbolic.smt.terms import Value
from properties.verdicts import Method, Verdict
from rulespec import ir

if TYPE_CHECKING:
    from engines.symbolic.smt.encodings import Encoding


@dataclass(eq=False)
class Lemma:
    """Z3 found in that `encoding` that the `formulas` cannot all be true.

    One that needed no query has none. In an induction, lemmas rest on one another in circles.
    """

    about: str = ""
    formulas: tuple[Value, ...] = ()
    encoding: "Encoding | None" = None
    rests_on: list["Lemma"] = field(default_factory=list)


def closure(lemmas: Iterable[Lemma]) -> Iterator[Lemma]:
    """They and all that they rest on, each once."""
    seen = set(waiting := [*dict.fromkeys(lemmas)])
    for lemma in waiting:
        yield lemma
        waiting += (new := [each for each in dict.fromkeys(lemma.rests_on) if each not in seen])
        seen.update(new)


class Proof:
    """No play of `game` violates `check`; or if it `is_partial`, only where a `known` says so.

    `detail` says how it was shown, and `caveat` what it leaves out.
    """

    verdict: Final[Verdict] = "proved"

    def __init__(
        self,
        game: ir.Game,
        check: ir.Check,
        method: Method,
        detail: str,
        lemmas: Iterable[Lemma] = (),
        *,
        is_partial: bool = False,
        caveat: str = "",
    ) -> None:
        if not sys._getframe(1).f_globals["__name__"].startswith(f"{__package__}."):
            raise TypeError("only the kernel can make a proof")
        self.game: Final = game
        self.check: Final = check
        self.method: Final = method
        self.detail: Final = detail
        self.lemmas: Final = tuple(lemmas)
        self.is_partial: Final = is_partial
        self.caveat: Final = caveat


def excuses(game: ir.Game, check: ir.Check) -> list[ir.Function]:
    """The situations that a partial proof may leave out."""
    return [known.situation for known in game.knowns if known.check == check and known.situation]
