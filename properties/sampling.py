"""A Hypothesis strategy for the plays of any spec."""

from hypothesis import strategies

from engines.reference import Reference
from engines.stepping.play import Play, resumed
from engines.steps import Step
from properties.hunts.shrinking import played
from rulespec import Configuration, Spec
from rulespec.spec import BASE

# Hypothesis allows one example some 8,000 bytes, and a test may draw several plays.
_TAPE = 1500


def plays(
    spec: Spec,
    configuration: Configuration = BASE,
    *,
    whole: bool = False,
    max_moves: int = 1000,
) -> strategies.SearchStrategy[Play]:
    """Plays that stop anywhere, or if `whole` go on to their end or to `max_moves`.

    They shrink towards few moves, and towards the first of the legal moves and outcomes.
    """
    engine = Reference(spec.game(configuration))
    tapes = strategies.binary(max_size=_TAPE) | strategies.binary(min_size=_TAPE, max_size=_TAPE)
    lengths = strategies.just(max_moves)
    if not whole:
        lengths = strategies.integers(0, max_moves) | strategies.integers(0, min(20, max_moves))

    @strategies.composite
    def play(draw: strategies.DrawFn) -> Play:
        moves_left, steps = draw(lengths), list[Step]()
        for step in played(engine, draw(tapes)):
            if (moves_left := moves_left - (step.kind == "move")) < 0:
                break
            steps.append(step)
        return resumed(spec, engine.game, steps, seed=0)

    return play()
