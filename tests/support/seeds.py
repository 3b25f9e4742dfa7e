"""Seeds for generated specs. `RULESPEC_TEST_SEED=N` gives other specs for each N.

How many specs of each sort a test must meet is tuned to the usual ones, so it binds only for those.
"""

import os

SEED = int(os.environ.get("RULESPEC_TEST_SEED") or 0)
# Beyond any number that a test asks for, and round, since tests pick a method by remainder.
_SPACING = 10**10
# The running test's, for the report of its failure.
taken = []


def seed_for(number):
    taken.append(SEED * _SPACING + number)
    return taken[-1]
