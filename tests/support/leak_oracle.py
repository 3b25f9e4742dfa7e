"""`no_leak` read straight from its definition, by trying every two steps of every two like plays.

It shares no code with the check, and takes no short cut.
"""

from functools import cache
from itertools import product, zip_longest

from engines import views
from engines.reference import Reference
from engines.steps import Fault, Told


class TooLarge(Exception):
    pass


class Oracle:
    def __init__(self, game, most_work):
        self.game, self.engine, self.work_left = game, Reference(game), most_work
        self.steps = cache(self._steps)
        self.seen = cache(self._seen)

    def _spend(self, work):
        self.work_left -= work
        if self.work_left < 0:
            raise TooLarge

    def _steps(self, state):
        engine, found = self.engine, []
        for move in [None] if engine.is_automatic(state) else engine.moves(state):
            for _, step in engine.outcomes(state, move):
                self._spend(100)
                found += [step] * (not step.fault)
        return found

    def can_go_on(self, state):
        try:
            self.engine.moves(state)
        except Fault:
            return False
        return True

    def look(self, step, seat):
        """The move, what is told, and everything else."""
        observed, actor = views.observe(self.game, step, seat), self.engine.actor(step.after)
        told = [(e.channel, e.text) for e in views.events_for(step, seat) if isinstance(e, Told)]
        own_moves = self.engine.moves(step.after) if actor == seat else None
        return observed.move, told, (observed.narration, observed.cells, actor, own_moves)

    def _seen(self, state, seat):
        steps = (step for step in self.steps(state) if self.can_go_on(step.after))
        return [(self.look(step, seat), step.after) for step in steps]

    def reachable_steps(self):
        start = self.engine.start()
        states = [] if start.fault else [start.after]
        met = set(states)
        for state in states:
            for step in self.steps(state) if self.can_go_on(state) else ():
                yield step
                if step.after not in met:
                    met.add(step.after)
                    states.append(step.after)

    def shortest_leak(self):
        """The number of steps in it, or None."""
        start = self.engine.start()
        if start.fault or not self.can_go_on(start.after):
            return None
        layer = {(seat, start.after, start.after) for seat in range(self.game.players)}
        met, depth = set(layer), 0
        while layer:
            depth, following = depth + 1, set()
            for seat, one, other in layer:
                ours, theirs = self.seen(one, seat), self.seen(other, seat)
                self._spend(1 + len(ours) * len(theirs))
                for (a, after_a), (b, after_b) in product(ours, theirs):
                    if a == b:
                        following.add((seat, after_a, after_b))
                    elif leaks(a, b):
                        return depth
            layer = following - met
            met |= layer
        return None

    def confirms(self, finding):
        """Whether its two plays look the same until their last steps, and those leak."""
        pairs = [
            (self.look(one, finding.watcher), self.look(other, finding.watcher))
            for one, other in zip(finding.steps, finding.twin, strict=True)
        ]
        return all(a == b for a, b in pairs[:-1]) and leaks(*pairs[-1])


def leaks(one, other):
    if one[0] != other[0]:
        return False
    for a, b in zip_longest(one[1], other[1], fillvalue=("nothing", "")):
        if a != b:
            return "reveal" not in (a[0], b[0]) and a[0] != b[0]
    return one[2] != other[2]
