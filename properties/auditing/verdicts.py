"""What `audit` concludes."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from engines.play.replays import Replay
from properties.surveys import Survey
from rulespec import Configuration, Spec, ir
from rulespec.slips.slip import Slip

Verdict = Literal["caught", "missed", "harmless", "open"]


class Parting(NamedTuple):
    """What `subject` is as written and with the slip, after so many `moves`.

    If it `shows_more`, somebody sees with the slip what they otherwise do not.
    """

    kind: Literal["move", "odds", "told", "state", "result", "fault", "sight"]
    subject: str
    sides: tuple[str, str]
    moves: int = 0
    shows_more: bool = False


class Judgement(NamedTuple):
    """A slip is `caught` `by` a check or case, which the `replay` violates at that many `players`.

    A `missed` one has a `parting`, whose two plays are the `replay`, and changes that `share` of
    random games. `draft` is the text of a case that would catch it, less its first line.
    A `harmless` one has the `method` of its proof. An `open` one changed none of so many `games`.
    """

    verdict: Verdict
    by: ir.Check | None = None
    players: int | None = None
    replay: Replay | None = None
    parting: Parting | None = None
    share: float | None = None
    draft: str | None = None
    method: str | None = None
    games: int = 0
    ran_out: bool = False


class Audited(NamedTuple):
    """`draft` is a whole case, ready to paste."""

    slip: Slip
    judgement: Judgement
    draft: str | None = None

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict


@dataclass(frozen=True)
class Audit:
    """`games` are the rules as written, at each player count. `failing` checks catch nothing."""

    spec: Spec
    configuration: Configuration
    games: tuple[ir.Game, ...]
    slips: tuple[Audited, ...]
    failing: tuple[ir.Check, ...] = ()
    notices: tuple[str, ...] = ()
    survey: Survey = field(kw_only=True)

    @property
    def tally(self) -> Counter[Verdict]:
        return Counter(each.verdict for each in self.slips)

    @property
    def drafts(self) -> list[str]:
        """One may serve for several slips."""
        return [*dict.fromkeys(each.draft for each in self.slips if each.draft)]

    @property
    def strict_exit_code(self) -> int:
        return 1 if self.tally["missed"] else 3 if self.tally["open"] else 0
