"""Small games for the tests of `variants`."""

from pathlib import Path

from rulespec import Configuration, load, loads

EXAMPLES = Path(__file__).parents[2] / "examples"
flags = Configuration.from_flags

# p1 wins if the die beats the bar, and shares the win if it is level.
DUEL = """
game "Duel"
players 2
option bar: 0..7 = 3
option rolls: 1..9 = 1
var die: 1..6 = 1
var rolled: 0..9 = 0
phase rolling by p1:
    action throw:
        roll die
        rolled += 1
        if rolled == rolls:
            end
ranking p by die if p == p1 else bar
metric pips "Pips" = die
"""


def crow_toss():
    return load(EXAMPLES / "crow_toss.rules")


def duel(more=""):
    return loads(DUEL + more)


def covers(estimate, truth):
    return estimate.low <= truth <= estimate.high


def interrupting(after):
    """A progress callback that presses Ctrl-C once so much is done."""

    def progress(done, total):
        if done >= after:
            raise KeyboardInterrupt

    return progress
