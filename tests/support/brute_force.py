"""`terminates`, `can_end`, `possible` and `strategy` by their definitions, and no check's code."""

import random

from engines import views
from engines.places import places
from engines.reference import Reference
from engines.steps import Fault
from rulespec import ir


class TooLarge(Exception):
    pass


def answer(engine, question, state, arguments=()):
    """None if it faults."""
    try:
        return engine.evaluate(question, state, arguments)
    except Fault:
        return None


def a_question_faults(engine, step):
    """By the table in docs/checks.md, for a step that does not end the play."""
    game, state, answers = engine.game, step.after, []

    def ask(question, *arguments, within=state):
        answers.append(answer(engine, question, within, arguments) if question else 0)
        return answers[-1]

    if engine.is_over(state):
        asked = [metric.value for metric in game.metrics]
    else:
        asked = [*game.endings, *(secret.condition for secret in game.secrets)]
    asked += [test for each in game.possibilities for test in (each.goal, each.binds)]
    for known in game.knowns:
        may_be_over = known.check.kind in ("invariant", "conserve", "strategy")
        is_idle = known.check == ir.NEVER_STUCK and engine.is_automatic(state)
        asked += [known.situation] * (may_be_over or not (engine.is_over(state) or is_idle))
    for question in (*asked, *(edge.condition for edge in game.edges)):
        ask(question)
    for board in game.boards:
        for cell in board.family.type.values:
            any(ask(glyph.shows, cell) for glyph in board.picture)
    for strategy in game.strategies:
        if move := step.move:
            test = strategy.tests.get((step.before[0], move.action))
            ask(test, *move.arguments, within=step.before)
        if strategy.claim and ask(strategy.claim.start):
            ask(strategy.claim.goal)
    return None in answers


class Truth:
    """`steps` gives each reachable state's moves and next states; a fault leads to None."""

    def __init__(self, game, most_steps):
        self.game, self.engine, self.steps = game, Reference(game), {}
        self.stuck, start = set(), self.engine.start()
        self.has_faults = bool(start.fault) or a_question_faults(self.engine, start)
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
                self.has_faults |= not step.fault and a_question_faults(engine, step)
                yield move, None if step.fault else step.after

    def _leads_into(self, state, states):
        return any(after in states for _, after in self.steps[state])

    def _excused(self, check, state):
        whens = [known.situation for known in self.game.knowns if known.check == check]
        return any(not when or answer(self.engine, when, state) for when in whens)

    def verdicts(self, check):
        """Two, if a strategy reads what its player cannot see and yet does not depend on it."""
        both = (_reads_the_unseen, _depends_on_the_unseen)
        return {self.verdict(check, peeks) for peeks in both[: 1 + (check.kind == "strategy")]}

    def verdict(self, check, peeks=None):
        """`sound`, `excused` if a `known` covers every violation, or else `unsound`."""
        self._peeks = peeks
        violated = getattr(self, f"_breaks_{check.kind}")
        if not violated(check, lambda _, __: False):
            return "sound"
        return "unsound" if violated(check, self._excused) else "excused"

    def _breaks_faults(self, check, excused):
        return self.has_faults

    def _breaks_never_stuck(self, check, excused):
        return any(not excused(check, state) for state in self.stuck)

    def _breaks_terminates(self, check, excused):
        tests = [each for each in self.game.endings if each.name == check.subject]
        left = {s for s in self.steps if all(answer(self.engine, t, s) != 0 for t in tests)}
        left = {state for state in left if not excused(check, state)}
        while doomed := {state for state in left if not self._leads_into(state, left)}:
            left -= doomed
        return bool(left)

    def needs_luck(self, check):
        """Whether no set of states can be kept to, by some move in each, under every outcome."""
        tests = [each for each in self.game.endings if each.name == check.subject]
        left = {s for s in self.steps if all(answer(self.engine, t, s) != 0 for t in tests)}

        def can_stay(state):
            steps = self.steps[state]
            return {move for move, _ in steps} - {m for m, after in steps if after not in left}

        while doomed := {state for state in left if not can_stay(state)}:
            left -= doomed
        return not left

    def _breaks_can_end(self, check, excused):
        good = {state for state in self.steps if self.engine.is_over(state)}
        good |= {state for state in self.stuck if excused(ir.NEVER_STUCK, state)}
        while more := {s for s in self.steps.keys() - good if self._leads_into(s, good)}:
            good |= more
        return not good or len(good) < len(self.steps)

    def out_of_reach(self, claim):
        good = {state for state in self.steps if answer(self.engine, claim.goal, state)}
        while more := {s for s in self.steps.keys() - good if self._leads_into(s, good)}:
            good |= more
        return self.steps.keys() - good

    def _breaks_possible(self, check, excused):
        return any(
            answer(self.engine, claim.binds, state) != 0 and not excused(check, state)
            for claim in self.game.possibilities
            for state in self.out_of_reach(claim)
            if claim.name == check.subject
        )

    def starts(self, check):
        claim = self._strategy(check).claim
        return [state for state in self.steps if answer(self.engine, claim.start, state) != 0]

    def _strategy(self, check):
        return next(each for each in self.game.strategies if each.name == check.subject)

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
        engine, claim, steps = self.engine, strategy.claim, self.steps[state]
        if answer(engine, claim.start, state) is None or not answer(engine, claim.goal, state):
            return None
        if not (steps or state in self.stuck) or engine.actor(state) != claim.player:
            return [after for _, after in steps]
        allowed = set()
        for move in {move for move, _ in steps}:
            if test := strategy.tests.get((state[0], move.action)):
                said = answer(engine, test, state, move.arguments)
                if said is None or self._peeks(engine, test, state, claim.player, move.arguments):
                    return None
            if not test or said:
                allowed.add(move)
        return [after for move, after in steps if move in allowed] or None


def _reads_the_unseen(engine, test, state, seat, arguments):
    read = set()

    class Cells(list):
        def __getitem__(self, cell):
            read.add(cell)
            return state[cell]

    answer(engine, test, Cells(), arguments)
    return not read <= views.visible(engine.game, state, seat)


def _depends_on_the_unseen(engine, test, state, seat, arguments):
    rng = random.Random(0)
    alike = [state, *(_look_alike(engine.game, state, seat, rng) for _ in range(12))]
    return len({answer(engine, test, each, arguments) for each in alike}) > 1


def _look_alike(game, state, seat, rng):
    """With new values, and new pieces, wherever the seat cannot see."""
    cells, seen = list(state), views.visible(game, state, seat)
    for variable in game.variables:
        for cell in {*map(variable.cell, variable.instances())} - seen:
            cells[cell] = rng.choice(variable.type.values)
    for place in places(game):
        zone, counts = place.zone, place.start + ir.Zone.COUNTS
        if counts not in seen:
            kinds = [kind for kind, copies in enumerate(zone.supply.copies) if copies]
            pieces = rng.choices(kinds, k=state[place.start])
            for n, cell in enumerate(range(counts + zone.kinds, place.start + zone.marks_offset)):
                if n < len(pieces):
                    cells[cell] = pieces[n] = state[cell] if cell in seen else pieces[n]
            cells[counts : counts + zone.kinds] = map(pieces.count, range(zone.kinds))
            if any(map(int.__gt__, place.counts(cells), zone.supply.ceilings)):
                return state
    return tuple(cells)
