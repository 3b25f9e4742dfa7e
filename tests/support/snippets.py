"""Compiling and running a few lines of a spec."""

from textwrap import dedent, indent

import pytest

from engines import views
from engines.play.replays import outcome_named
from engines.reference import Reference
from engines.steps import Step, move_text
from properties.cases import run_case
from rulespec import Configuration, InputError, loads

CARDS = """
pieces Card(points: -5..5):
    3 ace(points=5)
    2 two(points=2)
    joker(points=-1)
zone deck: bag of Card, hidden, full
zone hand[Player]: bag of Card, private
zone table: bag of Card, public
"""


def source(*parts, players="2"):
    return f"players {players}\n" + "\n".join(dedent(part).strip("\n") for part in parts) + "\n"


def automatic(statements):
    return "phase only:\n" + indent(dedent(statements).strip("\n") + "\nend", "    ")


def game_of(text, **flags):
    return loads(text).game(Configuration.from_flags(**flags))


def errors_of(text, path="spec.rules", **flags):
    with pytest.raises(InputError) as raised:
        spec = loads(text, path=path)
        spec.game(Configuration.from_flags(**flags))
        spec.validate()
    return raised.value.diagnostics


def error_of(text, **flags):
    (only,) = errors_of(text, **flags)
    return only


class Play:
    """A play that is driven by moves as a case writes them, and by named chance outcomes."""

    def __init__(self, game):
        self.game, self.engine = game, Reference(game)
        self.step = self.engine.start()

    @property
    def state(self):
        return self.step.after

    def legal(self):
        return {move_text(self.game, self.state, m): m for m in self.engine.moves(self.state)}

    def take(self, move=None, chance=()):
        names = iter(chance)

        def choose(odds):
            name = next(names, None)
            return next(odds.possible())[0] if name is None else outcome_named(odds, name)

        self.step = self.engine.step(self.state, move and self.legal()[move], choose)
        return self

    def sees(self, seat=None):
        return views.describe(self.game, self.state, seat)

    def told(self, seat=None):
        return [event.text for event in views.events_for(self.step, seat)]

    @property
    def breached(self):
        return [str(breach.check) for breach in self.step.breaches]


def run(statements, *declarations, chance=(), players="2", **flags):
    game = game_of(source(*declarations, automatic(statements), players=players), **flags)
    return Play(game).take(chance=chance)


def value(expression, *declarations, **options):
    """The expression in words, or the fault that it meets."""
    play = run(f'say "{{{expression}}}"', *declarations, **options)
    return f"fault: {play.step.fault.message}" if play.step.fault else play.told()[0]


def case_failures(text):
    spec = loads(text)
    assert spec.cases()
    found = {}
    for heading in spec.cases():
        game, case = spec.case(heading)
        if failure := run_case(Reference(game), case).failure:
            found[heading.name] = failure.message
    return found


def play_at_random(game, rng, steps):
    engine = Reference(game)
    step = engine.start()
    for _ in range(steps):
        if step.ends_play or engine.is_over(state := step.after):
            return
        moves = [None] if engine.is_automatic(state) else engine.choices(state)
        if isinstance(moves, Step):
            return
        step = engine.step(
            state, rng.choice(moves), lambda odds: odds.at(rng.randrange(odds.total))
        )
