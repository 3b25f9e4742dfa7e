"""Trying what was kept from an earlier run, before any search."""

from contextlib import suppress

from engines.play import replays
from properties.certificates.formulas import MALFORMED, Json
from properties.checker import Checker
from properties.hunts.breaches import report
from rulespec import InputError


def plays_to_keep(checker: Checker) -> dict[str, Json]:
    """Those that a `known` excuses. Any other is about to be mended."""
    excused = ((check, status.excused) for check, status in checker.statuses.items())
    return {str(check): each[1].replay["plays"] for check, each in excused if each}


def replay_kept(checker: Checker) -> None:
    """They are read as witnesses are, but one that no longer fits is only forgotten."""
    heading = replays.record(checker.spec, checker.game, ())
    for check in checker.unsettled():
        plays = []
        with suppress(InputError, *MALFORMED):
            kept = checker.certificates.kept_plays[str(check)]
            moves = [{key: play.get(key) for key in ("steps", "loop")} for play in kept]
            plays = replays.replay(heading | {"plays": moves}, spec=checker.spec).plays
        plays = [each for each in plays if each not in checker.saved_plays]
        checker.saved_plays += plays
        checker.saved_twins += [plays] * (len(plays) == 2)
        for steps in plays:
            checker.observe(steps)
            report(checker, steps, "simulation")
