"""Statements, run on every path at once."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import assert_never

from engines.symbolic.expressions import Frame, Place, new_frame
from engines.symbolic.paths import Paths
from engines.symbolic.pieces import Pieces
from engines.symbolic.pivots import unknown_slot
from engines.symbolic.smt.arithmetic import within
from engines.symbolic.smt.terms import Value
from engines.symbolic.transitions import Event
from rulespec import ir
from rulespec.ir.analysis import swapped_bags


class Statements:
    """Unless it `tells`, narration and reveals are run only for the faults that they may meet.

    If it `spells_out`, a loop that has `pivots` is run once for each of their values.
    """

    def __init__(
        self, paths: Paths, pieces: Pieces, *, tells: bool, spells_out: bool = False
    ) -> None:
        self._paths, self._pieces, self._terms = paths, pieces, paths.terms
        self._tells, self._spells_out = tells, spells_out

    def procedure(self, procedure: ir.Procedure, frame: Frame) -> None:
        frame[-1] = dict(self._paths.changes)
        self._block(procedure.body, frame)

    def _block(self, block: ir.Block, frame: Frame) -> None:
        for statement in block:
            if self._paths.path == 0:
                return
            self._statement(statement, frame)
            self._paths.settle()

    def _place(self, of: ir.ZoneRef, frame: Frame) -> Place:
        return self._paths.place(of.zone, of.indices, frame)

    def _audience(self, seat: ir.Expr | None, frame: Frame) -> tuple[Value, ...]:
        seats = range(self._paths.cells.game.players)
        if seat is None:
            return (1,) * len(seats)
        told = self._paths.value(seat, frame)
        return tuple(self._terms.equal(told, each) for each in seats)

    def _statement(self, node: ir.Statement, frame: Frame) -> None:
        paths, pieces = self._paths, self._pieces
        value, place = partial(paths.value, frame=frame), partial(self._place, frame=frame)
        match node:
            case ir.Let():
                frame[node.local.slot] = value(node.value)
            case ir.Store():
                self._store(node, frame)
            case ir.If():
                blocks = (partial(self._block, each, frame) for each in (node.then, node.otherwise))
                paths.branch(value(node.condition), *blocks)
            case ir.For():
                self._for(node, frame)
            case ir.While():
                self._while(node, frame)
            case ir.Run(rule=rule):
                arguments = [*map(value, node.arguments)]
                paths.settle()
                self.procedure(rule, new_frame(rule.slots, arguments))
            case ir.Goto():
                paths.leave(value(node.phase))
            case ir.Roll():
                self._roll(node, frame)
            case ir.Reveal() | ir.Say():
                self._tell(node, frame)
            case ir.Ensure():
                check, holds = ir.Check("ensure", node.name), value(node.condition)
                paths.settle(check)
                paths.risk(check, self._terms.negate(holds), node.span)
            case ir.Tally():
                value(node.metric)
                value(node.amount)
            case ir.Visit():
                transition = paths.transition
                transition.visits.append((node.site, paths.path, len(transition.premises)))
            case ir.Move():
                amount, kind = value(node.amount), value(node.kind)
                source, target = (place(of) if of else None for of in (node.source, node.target))
                pieces.move(amount, kind, source, target, node.span)
            case ir.Draw():
                pieces.draw(value(node.amount), place(node.source), place(node.target), node)
            case ir.MoveRun():
                run = place(node.source), value(node.start), value(node.length)
                pieces.move_run(*run, place(node.target) if node.target else None, node.span)
            case ir.Shuffle():
                pieces.shuffle(place(node.row), node)
            case ir.Show():
                run = place(node.row), value(node.start), value(node.length)
                pieces.show(*run, self._audience(node.audience, frame), node)
            case _:
                assert_never(node)

    def _store(self, node: ir.Store, frame: Frame) -> None:
        paths = self._paths
        place, value = (
            paths.place(node.variable, node.indices, frame),
            paths.value(node.value, frame),
        )
        if len(place.starts) > 1 and (change := _change(node)):
            sign, amount = change
            # Its faults were met in the value.
            earlier = len(paths.faults)
            signed = self._terms.product(sign, paths.value(amount, frame))
            del paths.faults[earlier:]
            paths.increase(place, signed, node.variable.type)
        else:
            paths.write(place, 0, value)

    def _for(self, node: ir.For, frame: Frame) -> None:
        paths, clauses = self._paths, node.clauses
        if self._spells_out and self._spelt_out(node, frame):
            return
        if bags := swapped_bags(node):
            one, other = (self._place(each, frame) for each in bags)
            self._pieces.swap(one, other, node.span)
            return
        if move := moving_each_kind(node):
            if takes_all(move, clauses):
                assert move.source and move.target
                source, target = self._place(move.source, frame), self._place(move.target, frame)
                self._pieces.move_all(source, target, move.span)
                return
            # Moving none changes nothing, so it needs no branch.
            clauses = clauses[:-1]
        for made in paths.passes(clauses, frame):
            paths.branch(made, partial(self._block, node.body, frame))

    def _spelt_out(self, node: ir.For, frame: Frame) -> bool:
        """False if there was nothing to spell out, and so it has not been run."""
        paths, pivots = self._paths, self._paths.cells.pivots(node)
        if (slot := unknown_slot(pivots, frame)) is None:
            return False
        seat = next((at for at in pivots.seats if not isinstance(paths.get(at), int)), None)
        unknown = frame[slot] if seat is None else paths.get(seat)

        def run(value: int) -> None:
            hold = partial(frame.__setitem__, slot) if seat is None else partial(paths.put, seat)
            hold(value)
            self._for(node, frame)
            hold(unknown)

        paths.split(unknown, run)
        return True

    def _while(self, node: ir.While, frame: Frame) -> None:
        paths, terms = self._paths, self._terms
        going: Value = 1
        for passes in range(node.limit + 1):
            terms.check_limits()
            going = terms.all(going, paths.provided(going, node.condition, frame))
            if going == 0 or paths.path == 0:
                return
            if passes < node.limit:
                paths.branch(going, partial(self._block, node.body, frame))
        paths.fault_if(going, node.span)

    def _faces(self, node: ir.Roll, frame: Frame) -> Iterator[tuple[Value, Value, Value]]:
        """For each pass of its clauses: the test that it is made, its value and its weight."""
        provided = self._paths.provided
        for made in self._paths.passes(node.clauses, frame) if node.clauses else ():
            yield made, provided(made, node.value, frame), provided(made, node.weight, frame)

    def _roll(self, node: ir.Roll, frame: Frame) -> None:
        paths, terms, type_ = self._paths, self._terms, node.variable.type
        place = paths.place(node.variable, node.indices, frame)
        rolled = paths.input("rolled", type_.low, type_.high)
        possible = within(terms, rolled, type_)
        if node.clauses:
            passes = self._faces(node, frame)
            faces = [(terms.all(made, terms.less(0, n)), face) for made, face, n in passes]
            paths.fault_if(terms.negate(terms.any(*(made for made, _ in faces))), node.span)
            possible = terms.any(*(terms.all(m, terms.equal(rolled, face)) for m, face in faces))
        paths.chance(rolled, possible)
        paths.write(place, 0, rolled)
        about = ((node.variable, place.at),)
        event = Event("roll", paths.path, paths.viewers(place), (rolled,), node, about=about)
        paths.transition.events.append(event)

    def _shown(self, shown: ir.Shown, frame: Frame) -> Sequence[Value]:
        if isinstance(shown, ir.ZoneRef):
            place = self._place(shown, frame)
            contents = self._pieces.slots if shown.zone.capacity else self._pieces.counts
            return contents(place) if self._tells else ()
        exprs = shown.counts if isinstance(shown, ir.Handful) else (shown.value,)
        return [self._paths.value(each, frame) for each in exprs]

    def _tell(self, node: ir.Reveal | ir.Say, frame: Frame) -> None:
        paths = self._paths
        if isinstance(node, ir.Say):
            shown = (part for part in node.parts if not isinstance(part, str))
            values = tuple(value for part in shown for value in self._shown(part, frame))
            event = Event("say", paths.path, self._audience(None, frame), values, node)
        else:
            values = tuple(self._shown(node.subject, frame))
            event = Event("reveal", paths.path, self._audience(node.audience, frame), values, node)
            match node.subject:
                case ir.ZoneRef(named, at) | ir.Scalar(ir.Load(variable=named, indices=at)):
                    event = event._replace(about=((named, paths.place(named, at, frame).at),))
        if self._tells:
            paths.transition.events.append(event)


def _change(store: ir.Store) -> tuple[int, ir.Expr] | None:
    """The sign and the amount of a `+=` or `-=`."""
    match store.value.value if isinstance(store.value, ir.Checked) else store.value:
        case ir.Binary(
            op="+" | "-" as op, left=ir.Load(variable=variable, indices=at), right=amount
        ):
            if variable is store.variable and at == store.indices:
                return 1 if op == "+" else -1, amount
    return None


def moving_each_kind(loop: ir.For) -> ir.Move | None:
    """The `Move` of a loop that only moves an amount, if there is any, between two fixed zones."""
    match loop.clauses, loop.body:
        case (*_, ir.When(ir.Binary(op="<", left=ir.Const(low=0), right=amount))), (
            ir.Move() as move,
        ):
            operands = [move.kind, move.amount]
            operands += (at for of in (move.source, move.target) if of for at in of.indices)
            is_plain = all(isinstance(each, ir.Const | ir.Local) for each in operands)
            return move if is_plain and amount == move.amount and amount.low >= 0 else None
    return None


def takes_all(move: ir.Move, clauses: Sequence[ir.Clause]) -> bool:
    """Whether the loop is `move all`, whose effect on sizes Z3 should not have to add up."""
    if not (move.source and move.target) or move.target.zone.capacity:
        return False
    match clauses:
        case ir.Loop(kind, ir.Const(low=0), last), ir.Let(amount, ir.Count() as count), _:
            indices = (*move.source.indices, *move.target.indices)
            return (
                (count.of, count.kind, move.kind, move.amount) == (move.source, kind, kind, amount)
                and last.low == move.source.zone.kinds - 1
                and kind not in indices
                and amount not in indices
            )
    return False
