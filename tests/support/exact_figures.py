"""The figures of `explore`, by following every play of a tiny game to its end."""

from fractions import Fraction

from engines import views
from engines.reference import Reference
from engines.reference.engine import probability
from engines.silence import is_silent


class NoFigures(Exception):
    """The game breaks down, or has too many plays or too long a one."""


def exact_figures(game, most_steps):
    engine, seats = Reference(game, audit=False), range(game.players)
    states, sets = set(), [set() for _ in seats]
    plays, expected = 0, [Fraction()] * (1 + 2 * game.players)

    def learned(step, seat):
        if is_silent(game, step, seat):
            return ()
        actor = engine.actor(step.after)
        own = tuple(engine.moves(step.after)) if actor == seat else ()
        return ((views.observe(game, step, seat), actor, own),)

    if (start := engine.start()).ends_play:
        raise NoFigures
    waiting = [(start.after, Fraction(1), 0, [()] * game.players)]
    while waiting:
        state, chance, moves, histories = waiting.pop()
        states.add(state)
        if engine.is_over(state):
            end, plays = engine.standings(state), plays + 1
            figures = moves, *end.scores, *end.win_shares
            expected = [sum_ + chance * n for sum_, n in zip(expected, figures, strict=True)]
        if isinstance(options := engine.options(state), list) and options and options[0]:
            sets[engine.actor(state)].add(histories[engine.actor(state)])
        for step in engine.steps_from(state):
            if step.ends_play or (most_steps := most_steps - 1) < 0:
                raise NoFigures
            if not isinstance(engine.options(step.after), list):
                raise NoFigures
            later = [histories[seat] + learned(step, seat) for seat in seats]
            share = chance * probability(step) / len(options)
            waiting.append((step.after, share, moves + bool(step.move), later))
    return len(states), plays, tuple(map(len, sets)), tuple(expected)
