"""`secret` by brute force, from its definition in docs/leaks.md: every change is played."""

from collections import Counter, defaultdict
from contextlib import suppress
from functools import cache
from itertools import product
from typing import NamedTuple

from engines.reference.engine import each_outcome
from engines.steps import Fault, Told, action_of, argument_values
from rulespec import ir
from rulespec.ir.analysis import slots_read, walk
from tests.support.leak_oracle import STEP_COST, Oracle, TooLarge, has_seen, sees
from tests.support.reruns import Change, Reruns

__all__ = ["SecretOracle", "TooLarge"]


class Thing(NamedTuple):
    """What was changed under 2. If `is_told`, it is an open argument or a told draw or roll."""

    family: ir.Family
    old: int
    new: int
    is_told: bool = False
    is_secret_argument: bool = False


def _is_in(secret, storage, at):
    starts = [at[:length] for length in range(len(at) + 1)]
    return storage is secret.storage and secret.at in starts and not {*starts} & {*secret.left_out}


def _is_in_zone(secret, place):
    return place is not None and _is_in(secret, place.zone, place.at)


def _is_left_alone(seat, place, marks):
    is_row = place.zone.capacity is not None
    return is_row and has_seen(seat, marks) and not sees(seat, place.zone, place.at)


def _others(values, old):
    return [value for value in values if value != old]


def _with(cells, changes):
    return tuple(changes.get(number, cell) for number, cell in enumerate(cells))


class SecretOracle(Oracle):
    """A rerun costs as much work as a step."""

    def __init__(self, game, most_work):
        super().__init__(game, most_work)
        self._reruns = Reruns(self.engine)
        self._filled_by = cache(_filled_by)
        self._plain = _plain_statements(game)

    def is_told(self, secret, step):
        if step.kind not in ("move", "automatic") or not self._applies(secret, step.before):
            return False
        if (look := self.look(secret.watcher, step)) is None:
            return False
        outcomes = (outcome for _, outcome in step.outcomes)
        run = self._reruns.play(step.before, step.move, lambda odds: next(outcomes))
        assert run.step.after == step.after
        return self._shows_what_is_in(secret, run, look) or self._shows_what_goes_in(
            secret, run, look
        )

    def _applies(self, secret, state):
        try:
            return secret.condition is None or bool(self.engine.evaluate(secret.condition, state))
        except Fault:
            return True

    def _allowed(self, secret, step):
        """By line or action, what each that is named after `until shown` shows the watcher."""
        shown = defaultdict(list)
        for event in step.events:
            if isinstance(event, Told) and event.audience >> secret.watcher & 1:
                shown[event.span].append((event.channel, event.subject, event.text))
        if step.move:
            action = action_of(self.game, step.before, step.move)
            shown[action.procedure.span].append(self._move_seen(secret.watcher, step))
        return {span: each for span, each in shown.items() if span in secret.allowed}

    def _unlike(self, secret, run, look, state, move, change=None, *, keep_draws):
        """The reruns, with the same move, luck and allowed showings, that look different."""
        seat, allowed = secret.watcher, self._allowed(secret, run.step)
        if (turn := self.turn(state)) is None:
            return
        if move and (turn[0] != run.step.actor or move not in turn[1]):
            return

        def play(chance):
            self.spend(STEP_COST)
            return self._reruns.play(state, move, chance, run.luck, change, keep_draws)

        for rerun in each_outcome(play):
            is_alike = rerun and self._allowed(secret, rerun.step) == allowed
            if is_alike and self.look(seat, rerun.step) not in (None, look):
                yield rerun

    # 1. A value or piece in the secret.

    def _shows_what_is_in(self, secret, run, look):
        seat, before, move = secret.watcher, run.step.before, run.step.move
        for _, state in self._changed_starts(seat, before, lambda *where: _is_in(secret, *where)):
            if self.view(seat, state) not in (None, self.view(seat, before)):
                return True
            with suppress(Fault):
                if self.granted(seat, state) != self.granted(seat, before):
                    return True
            if any(self._unlike(secret, run, look, state, move, keep_draws=False)):
                return True
        return any(
            any(self._unlike(secret, run, look, before, move, change, keep_draws=False))
            for change in _changes_as_put(secret, run)
        )

    def _changed_starts(self, seat, state, is_chosen):
        """The state with one value or piece changed, in a variable or zone that `is_chosen`."""
        kept = [(v, at) for v in self.game.variables if v.is_kept for at in v.instances()]
        for variable, at in (*self.values, *kept):
            if is_chosen(variable, at):
                cell, type_ = variable.cell(at), variable.type
                for new in _others(type_.values, state[cell]):
                    yield Thing(type_.family, state[cell], new), _with(state, {cell: new})
        for place in self.places:
            if is_chosen(place.zone, place.at):
                yield from _changed_pieces(seat, state, place)

    # 2. Something that then goes into the secret.

    def _shows_what_goes_in(self, secret, run, look):
        seat, before, move = secret.watcher, run.step.before, run.step.move
        if secret.storage not in self._filled_by(self._reruns.procedure(before, move)):
            return False

        def is_unseen(storage, at):  # What starts in the secret was changed under 1.
            return not sees(seat, storage, at) and not _is_in(secret, storage, at)

        changes = [
            *((t, state, move, None) for t, state in self._changed_starts(seat, before, is_unseen)),
            *((t, state, move, None) for t, state in self._changed_choices(seat, before)),
            *((t, before, move, change) for t, change in _changed_luck(seat, run)),
            *((t, before, other, None) for t, other in self._changed_arguments(seat, run.step)),
        ]
        return any(
            self._goes_in(secret, thing, run, rerun)
            for thing, *changed in changes
            for rerun in self._unlike(secret, run, look, *changed, keep_draws=True)
        )

    def _changed_arguments(self, seat, step):
        """In a handful, each kind that there are fewer of is old, and each of the others new."""
        if step.move is None or step.actor == seat:
            return
        action = action_of(self.game, step.before, step.move)
        for move in self.turn(step.before)[1]:
            pairs = zip(*(argument_values(action, m) for m in (step.move, move)), strict=True)
            is_alike = move.action == step.move.action
            changed = (
                [(p, was, now) for (p, was), (_, now) in pairs if was != now] if is_alike else []
            )
            for parameter, was, now in changed if len(changed) == 1 else ():
                if parameter.handful:
                    fewer = [kind for kind, count in enumerate(was) if now[kind] < count]
                    more = [kind for kind, count in enumerate(was) if now[kind] > count]
                    was, now = fewer or [None], more or [None]
                for old, new in product(was, now):
                    family = parameter.type.family
                    is_secret = parameter.secret or action.unseen
                    yield Thing(family, old, new, not is_secret, is_secret), move

    def _changed_choices(self, seat, state):
        """The state with one argument changed that another player chose in a phase `by all`."""
        for record in self.game.records:
            kept, parameter = record.variable, record.parameter
            marks = not parameter.secret, parameter.secret
            for other in _others(range(self.game.players), seat):
                cells = [kept.cell(at) for at in kept.instances() if at[0] == other]
                edits = {(state[cells[0]], new): {cells[0]: new} for new in kept.type.values}
                if parameter.handful:
                    edits = dict(_changed_handfuls(state, cells, parameter))
                for (old, new), edit in edits.items():
                    if old != new:
                        yield Thing(parameter.type.family, old, new, *marks), _with(state, edit)

    def _goes_in(self, secret, thing, run, rerun):
        """The rows of the table of effects, in order."""
        is_zone = isinstance(secret.storage, ir.Zone)
        family = secret.storage.supply.family if is_zone else secret.storage.type.family
        if thing.family == family:
            was, now = _put_in_by_statement(secret, run), _put_in_by_statement(secret, rerun)
            for way in [*was, *now]:
                fewer_old = now[way][thing.old] < was[way][thing.old]
                if fewer_old and now[way][thing.new] > was[way][thing.new]:
                    return True
        if is_zone:
            counted = [self._is_plainly_put, *[lambda put: True] * thing.is_secret_argument]
            pairs = ([_kinds_put_in(secret, r, counts) for r in (run, rerun)] for counts in counted)
            return any(len(was) == len(now) and was != now for was, now in pairs)
        was, now = (
            [g for g in _given(secret, each) if not thing.is_told or id(g.statement) in self._plain]
            for each in (run, rerun)
        )
        return _by_index(was) != _by_index(now)

    def _is_plainly_put(self, put):
        if isinstance(put.statement, ir.Draw | ir.Shuffle):
            return False
        is_from_the_open = put.source is not None and put.source.zone.visibility == "public"
        return is_from_the_open or id(put.statement) in self._plain


def _changed_pieces(seat, state, place):
    zone, counts = place.zone, place.counts(state)
    if zone.capacity is None:
        pieces = [(kind, None) for kind, count in enumerate(counts) if count]
    else:
        lying = enumerate(zip(place.pieces(state), place.marks(state), strict=True))
        pieces = [(kind, n) for n, (kind, marks) in lying if not _is_left_alone(seat, place, marks)]
    first_count = place.start + zone.COUNTS
    for old, slot in pieces:
        for new in _others(range(zone.kinds), old):
            if counts[new] < zone.supply.ceilings[new]:
                edit = {first_count + old: counts[old] - 1, first_count + new: counts[new] + 1}
                if slot is not None:
                    edit[place.start + zone.slots_offset + slot] = new
                yield Thing(zone.supply.family, old, new), _with(state, edit)


def _changed_handfuls(state, cells, parameter):
    fewer = [kind for kind, cell in enumerate(cells) if state[cell]]
    more = [kind for kind, cell in enumerate(cells) if state[cell] < parameter.locals[kind].high]
    for old, new in product([None, *fewer], [None, *more]):
        gains = ((kind, by) for kind, by in ((old, -1), (new, 1)) if kind is not None)
        yield (old, new), {cells[kind]: state[cells[kind]] + by for kind, by in gains}


def _changes_as_put(secret, run):
    for number, (statement, at, value) in enumerate(run.given):
        if isinstance(statement, ir.Store) and _is_in(secret, statement.variable, at):
            for new in _others(statement.variable.type.values, value):
                yield Change("assigned", number, new)
    for key, luck in run.luck.items():
        if _is_in(secret, luck.variable, luck.at):
            for new in _others(luck.variable.type.values, luck.outcome):
                yield Change("outcome", key, new)
    for number, put in enumerate(run.puts):
        is_left_alone = _is_left_alone(secret.watcher, put.target, put.marks)
        if _is_in_zone(secret, put.target) and not is_left_alone:
            for new in _others(range(put.target.zone.kinds), put.kind):
                yield Change("put", number, new)


def _changed_luck(seat, run):
    for key, (odds, old, variable, at, zones) in run.luck.items():
        if variable:
            is_told = sees(seat, variable, at)
            ways = [("outcome", new) for new in variable.type.values]
        else:
            is_told = any(sees(seat, place.zone, place.at) for place in zones)
            ways = [("outcome", new) for new, _ in odds.possible()]
            ways += [("kind drawn", new) for new in range(zones[0].zone.kinds)]
        for what, new in ways:
            if new != old:
                yield Thing(odds.family, old, new, is_told), Change(what, key, new)


def _given(secret, run):
    return [each for each in run.given if _is_in(secret, each.statement.variable, each.at)]


def _by_index(given):
    return {at: [each.value for each in given if each.at == at] for _, at, _ in given}


def _kinds_put_in(secret, run, counts):
    return sorted(put.kind for put in run.puts if _is_in_zone(secret, put.target) and counts(put))


def _put_in_by_statement(secret, run):
    """How many of each value or kind, by statement and index, or statement, zones and run."""
    ways = defaultdict(Counter)
    for statement, at, value in _given(secret, run):
        ways[statement.span, at][value] += 1
    for put in run.puts:
        if _is_in_zone(secret, put.target):
            ways[put.span, put.source, put.target, put.nth_run][put.kind] += 1
    return ways


def _filled_by(procedure):
    """Every variable and zone into which the procedure could put something."""
    filled = set()
    for code in walk([procedure]):
        match code:
            case ir.Store() | ir.Roll():
                filled.add(code.variable)
            case ir.Move() | ir.MoveRun() | ir.Draw() if code.target:
                filled.add(code.target.zone)
            case ir.Shuffle():
                filled.add(code.row.zone)
    return filled


def _plain_statements(game):
    """The `id` of each plain assignment, and of each move of a plain amount."""
    guards = {a.procedure: a.guard for phase in game.phases for a in phase.actions}
    roots = [*guards, *(phase.procedure for phase in game.phases if phase.procedure)]
    found = set()
    for procedure in (code for code in walk(roots) if isinstance(code, ir.Procedure)):
        # An argument is plain, also where it has waited for the others to choose.
        hidden_lets, set_plainly = set(), {each.variable for each in game.records}
        for code in walk([*guards.get(procedure, ()), *procedure.body], into_calls=False):
            if not isinstance(code, ir.Let | ir.Store | ir.Move):
                continue
            value = code.amount if isinstance(code, ir.Move) else code.value
            if _hidden_read(value) - set_plainly or slots_read(value) & hidden_lets:
                hidden_lets |= {code.local.slot} if isinstance(code, ir.Let) else set()
            elif isinstance(code, ir.Move):
                found.add(id(code))
            elif isinstance(code, ir.Store):
                set_plainly |= set() if code.indices else {code.variable}
                if not isinstance(value, ir.Const) or value.value != code.variable.initial:
                    found.add(id(code))
    return found


def _hidden_read(value):
    """A zone's size, and who has seen a piece, are known to all."""
    read = [code.variable for code in walk([value]) if isinstance(code, ir.Load)]
    read += [code.of.zone for code in walk([value]) if isinstance(code, ir.Count | ir.Piece)]
    return {storage for storage in read if storage.visibility != "public"}
