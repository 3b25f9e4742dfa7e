"""Questions about one rule set."""

from typing import TYPE_CHECKING

from rulespec.exports import on_first_use

__all__ = ["CheckReport", "Exploration", "Unexplorable", "check", "explore", "plays"]

if TYPE_CHECKING:
    from properties.checking.run import check
    from properties.exploration import Exploration, Unexplorable, explore
    from properties.sampling import plays
    from properties.verdicts import CheckReport
else:
    __getattr__, __dir__ = on_first_use(
        __name__,
        CheckReport="verdicts",
        Exploration="exploration",
        Unexplorable="exploration",
        check="checking.run",
        explore="exploration",
        plays="sampling",
    )
