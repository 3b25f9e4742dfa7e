"""Parts of the scheduler's work, for tests that run one method alone."""

from functools import partial

from properties.checking import scheduler

SAFETY = ("invariant", "conserve", "ensure", "faults", "never_stuck")
LEAKS = ("no_leak", "secret")
TERMINATION = ("terminates", "can_end")

decide_leaks = partial(scheduler.decide_kinds, kinds=LEAKS)
hunt_leaks = partial(scheduler.hunt_kinds, kinds=LEAKS)


def decider(checker, kinds=SAFETY):
    ((_, found),) = scheduler.deciders(checker, kinds)
    return found
