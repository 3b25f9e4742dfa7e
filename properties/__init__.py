"""Questions about one rule set."""

from typing import TYPE_CHECKING

from rulespec.exports import on_first_use

__all__ = ["CheckReport", "Exploration", "Unexplorable", "check", "explore", "plays"]

if TYPE_CHECKING:
    from properties.checking import check
    from properties.exploring import Exploration, Unexplorable, explore
    from properties.sampling import plays
    from properties.verdicts import CheckReport
else:
    __getattr__, __dir__ = on_first_use(
        __name__,
        CheckReport="verdicts",
        Exploration="exploring",
        Unexplorable="exploring",
        check="checking",
        explore="exploring",
        plays="sampling",
    )
