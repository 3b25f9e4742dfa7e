"""The things that not everybody sees, and the ways in which they come out."""

from enum import IntEnum
from typing import Literal

from engines.facts import Fact
from rulespec.diagnostics import Span

EVERYBODY, OWNER, RECEIVER = "everybody", "owner", "receiver"

# `size` is for a zone of one kind. `argument` and `legal` are a public move that names the thing
# or needs it, and `menu` is one's own legal moves.
How = Literal[
    "declared", "size", "reveal", "move", "copy", "say", "branch",
    "argument", "legal", "menu", "actor", "ranking",
]  # fmt: skip


class Extent(IntEnum):
    """How much is shown: something that is worked out from it, some of its pieces, or itself."""

    HINT = 0
    PIECES = 1
    WHOLE = 2


class Way(Fact):
    """`by` is who learns: the player as the line names them, or else one of the three words above.

    `when` names the actions and automatic phases that may run the line. `test` is that of the
    nearest `if` around it. Pieces are moved `into` a zone.
    """

    by: str
    how: How
    extent: Extent
    span: Span
    when: tuple[str, ...] = ()
    test: str = ""
    into: str = ""


class Hidden(Fact):
    """A zone, a variable or a secret argument, which is named `action(parameter)`.

    It `goes_into` other hidden things, and may come out with those.
    """

    name: str
    kind: Literal["zone", "var", "argument"]
    span: Span
    ways: tuple[Way, ...]
    goes_into: tuple[str, ...]
