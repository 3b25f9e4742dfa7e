"""`terminates`, `can_end` and `strategy` by their definitions, sharing no code with the checks."""

from engines import views
from engines.reference import Reference
from engines.reference.refusals import Watched
from engines.steps import Fault


class TooLarge(Exception):
    pass


class Truth:
    """`steps` gives each reachable state's moves and next states; a fault leads to None."""

    def __init__(self, game, most_steps):
        self.game, self.engine, self.steps = game, Reference(game), {}
        self.stuck, start = set(), self.engine.start()
        self.has_faults = bool(start.fault)
        waiting = [] if start.fault else [start.after]
        while waiting:
            if (state := waiting.pop()) not in self.steps:
                self.steps[state] = []
                for move, after in self._steps_from(state):
                    if (most_steps := most_steps - 1) < 0:
                        raise TooLarge
                    self.has_faults |= after is None
                    self.steps[state].append((move, after))
                    waiting += [after] if after else []

    def _steps_from(self, state):
        engine = self.engine
        try:
            moves = [None] if engine.is_automatic(state) else engine.moves(state)
        except Fault:
            self.has_faults = True
            return
        if not (moves or engine.is_over(state)):
            self.stuck.add(state)
        for move in moves:
            for _, step in engine.outcomes(state, move):
                yield move, None if step.fault else step.after

    def _leads_into(self, state, states):
        return any(after in states for _, after in self.steps[state])

    def _excused(self, check, state):
        whens = [known.situation for known in self.game.knowns if known.check == check]
        return any(self.engine.holds(when, state) for when in whens)

    def verdict(self, check):
        """`sound`, `excused` if a `known` covers every violation, or else `unsound`."""
        violated = getattr(self, f"_breaks_{check.partition(':')[0]}")
        if not violated(check, lambda _, __: False):
            return "sound"
        return "unsound" if violated(check, self._excused) else "excused"

    def _breaks_faults(self, check, excused):
        return self.has_faults

    def _breaks_never_stuck(self, check, excused):
        return any(not excused(check, state) for state in self.stuck)

    def _breaks_terminates(self, check, excused):
        tests = [each for each in self.game.endings if check == f"terminates:{each.name}"]
        left = {s for s in self.steps if all(self.engine.holds(test, s) for test in tests)}
        left = {state for state in left if not excused(check, state)}
        while doomed := {state for state in left if not self._leads_into(state, left)}:
            left -= doomed
        return bool(left)

    def _breaks_can_end(self, check, excused):
        good = {state for state in self.steps if self.engine.is_over(state)}
        good |= {state for state in self.stuck if excused("never_stuck", state)}
        while more := {s for s in self.steps.keys() - good if self._leads_into(s, good)}:
            good |= more
        return not good or len(good) < len(self.steps)

    def starts(self, check):
        claim = self._strategy(check).claim
        return [state for state in self.steps if self.engine.holds(claim.start, state)]

    def _strategy(self, check):
        return next(each for each in self.game.strategies if check == f"strategy:{each.name}")

    def _breaks_strategy(self, check, excused):
        strategy, seen = self._strategy(check), set()
        waiting = self.starts(check)
        while waiting:
            if (state := waiting.pop()) and state not in seen:
                seen.add(state)
                if (onward := self._allowed(strategy, state)) is not None:
                    waiting += onward
                elif not excused(check, state):
                    return True
        return False

    def _allowed(self, strategy, state):
        """The next states, or None if the claim is broken here."""
        engine, player, steps = self.engine, strategy.claim.player, self.steps[state]
        if not engine.holds(strategy.claim.goal, state):
            return None
        if not (steps or state in self.stuck) or engine.actor(state) != player:
            return [after for _, after in steps]
        cells, onward = Watched(state), []
        for move, after in steps:
            test = strategy.tests.get((state[0], move.action))
            onward += [after] * (not test or engine.holds(test, cells, move.arguments))
        return onward if onward and cells.read <= views.visible(self.game, state, player) else None
