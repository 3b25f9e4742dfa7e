"""Hunting and shrinking with Hypothesis.

A play is one tape of bytes that pick each move and outcome, which is twenty times as fast as a
draw for each. Hypothesis favours odd and extreme tapes, and shrinks towards short ones.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from unittest.mock import patch

from engines.play.loop import random_play
from engines.reference import Reference
from engines.steps import Step
from properties.checker import Checker
from properties.hunts.scripts import Judge
from properties.verdicts import Finding
from rulespec import ir

_LONGEST_TAPE = 2000


class _Enough(BaseException):
    """Hypothesis would take an ordinary exception for a failure, and shrink that."""


class _Violated(Exception):
    pass


def played(engine: Reference, tape: bytes) -> Iterator[Step]:
    """Past the end of the tape, the first move and the first outcome are taken."""
    unread = iter(tape)

    def below(bound: int) -> int:
        return int.from_bytes(bytes(islice(unread, ((bound - 1).bit_length() + 7) // 8))) % bound

    return random_play(engine, below)


@contextmanager
def _without_local_constants() -> Iterator[None]:
    """Hypothesis draws on constants in whichever modules are loaded, and keeps them in a folder.

    One seed would then give different hunts. There is no setting against this.
    """
    from hypothesis.internal.conjecture import providers

    nothing = getattr(providers, "Constants", None)
    with patch.multiple(providers, create=True, _get_local_constants=nothing, CONSTANTS_CACHE={}):
        yield


def hunt(checker: Checker, judge: Judge, *, steps: int, work: int) -> int:
    """Tries plays of up to so many `steps`, `work` steps in all. Gives the number of plays."""
    from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings, strategies

    best: dict[ir.Check, Finding] = {}
    plays = 0

    def counted(tape: bytes) -> Iterator[Step]:
        nonlocal work
        for step in islice(played(checker.engine, tape), steps + 1):
            work -= 1
            yield step

    def attempt(tape: bytes) -> None:
        nonlocal plays
        if work <= 0 or not checker.has_time:
            raise _Enough
        plays += 1
        if finding := judge(counted(tape)):
            earlier = best.get(finding.breach.check, finding)
            best[finding.breach.check] = min(finding, earlier, key=lambda each: len(each.steps))
            raise _Violated

    length = min(_LONGEST_TAPE, 4 * steps + 64)
    tapes = strategies.binary(max_size=length) | strategies.binary(min_size=length, max_size=length)
    with _without_local_constants(), suppress(_Enough, _Violated):
        options = settings(
            max_examples=300,
            backend="hypothesis",
            database=None,
            deadline=None,
            derandomize=False,
            phases=(Phase.generate, Phase.shrink),
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
            verbosity=Verbosity.quiet,
        )
        seed(checker.seed)(options(given(tapes)(attempt)))()
    for finding in best.values():
        checker.found(finding, "hypothesis", replacing_equal=True)
    return plays
