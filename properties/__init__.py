"""Questions about one rule set."""

from typing import TYPE_CHECKING

from rulespec.exports import on_first_use

__all__ = [
    "Audit",
    "CheckReport",
    "Exploration",
    "Survey",
    "Unexplorable",
    "audit",
    "check",
    "explore",
    "plays",
    "survey",
]

if TYPE_CHECKING:
    from properties.auditing.run import audit
    from properties.auditing.verdicts import Audit
    from properties.checking.run import check
    from properties.exploration import Exploration, Unexplorable, explore
    from properties.sampling import plays
    from properties.surveys import Survey, survey
    from properties.verdicts import CheckReport
else:
    __getattr__, __dir__ = on_first_use(
        __name__,
        Audit="auditing.verdicts",
        CheckReport="verdicts",
        Exploration="exploration",
        Survey="surveys",
        Unexplorable="exploration",
        audit="auditing.run",
        check="checking.run",
        explore="exploration",
        plays="sampling",
        survey="surveys",
    )
