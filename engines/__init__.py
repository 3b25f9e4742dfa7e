"""Running a `Game`: engines, views, replays, agents and batches."""

from typing import TYPE_CHECKING

from rulespec.exports import on_first_use

__all__ = ["IllegalMove", "Play"]

if TYPE_CHECKING:
    from engines.play.names import IllegalMove
    from engines.stepping.play import Play
else:
    __getattr__, __dir__ = on_first_use(__name__, IllegalMove="play.names", Play="stepping.play")
