"""What can be asked of a game, and be proved or violated."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Check:
    """A `kind` that every game has once needs no `subject`. Users write `kind:subject`."""

    kind: str
    subject: str = ""

    @staticmethod
    def parse(text: str) -> "Check":
        kind, _, subject = text.partition(":")
        return Check(kind, subject)

    def __str__(self) -> str:
        return f"{self.kind}:{self.subject}" if self.subject else self.kind


FAULTS = Check("faults")
NEVER_STUCK = Check("never_stuck")
NO_LEAK = Check("no_leak")
TERMINATES = Check("terminates")
CAN_END = Check("can_end")
