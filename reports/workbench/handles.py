"""Which things on the table stand for which arguments of an action, as its code shows."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from engines.expressions import Expressions, new_frame
from engines.steps import Fault, State
from reports.html.boards import value_id
from reports.html.drawings import Drawing, Thing
from rulespec import ir
from rulespec.ir.analysis import Code, children, reads_hidden, slots_read, walk

# A parameter's name, an expression that anybody can work out, or None for anything else.
_Term = str | ir.Expr | None
_Terms = Mapping[tuple[int, str], _Term]
# Values by parameter. For a handful, it is the kind of one more piece.
Meaning = dict[str, int]


class _Handle(NamedTuple):
    """The code reaches into a zone or a variable `at` these indices, perhaps for a piece."""

    of: ir.Storage
    at: tuple[_Term, ...]
    kind: str | None = None
    slot: str | None = None


def _term(expr: ir.Expr, terms: _Terms) -> _Term:
    while isinstance(expr, ir.Checked):
        expr = expr.value
    if isinstance(expr, ir.Local):
        return terms.get((expr.slot, expr.name))
    return None if slots_read(expr) or reads_hidden([expr]) else expr


def _reached(roots: Iterable[Code], terms: _Terms) -> Iterator[tuple[Code, _Terms]]:
    """Every node, with what its locals stand for. A callee is entered once for each meaning."""
    entered, waiting = set(), [(list(roots), dict(terms))]
    while waiting:
        body, own = waiting.pop()
        for code in walk(body, into_calls=False):
            if isinstance(code, ir.Let):
                own[code.local.slot, code.local.name] = _term(code.value, own)
            yield code, own
            if isinstance(code, ir.Call | ir.Run):
                callee = code.function if isinstance(code, ir.Call) else code.rule
                given = tuple(_term(each, own) for each in code.arguments)
                if (callee, given) not in entered:
                    entered.add((callee, given))
                    names = ((each.slot, each.name) for each in callee.parameters)
                    waiting.append(([*children(callee)], dict(zip(names, given, strict=False))))


@lru_cache(maxsize=256)
def _handles(action: ir.Action) -> list[_Handle]:
    """The surest first."""
    named = {each.name: each for each in action.parameters}
    terms = {(n.locals[0].slot, n.locals[0].name): n.name for n in named.values() if not n.handful}
    handfuls = {local.slot: n.name for n in named.values() if n.handful for local in n.locals}
    sure: list[_Handle] = []
    read: list[_Handle] = []

    def handle(of: ir.Storage, indices: Iterable[ir.Expr], own: _Terms) -> _Handle:
        return _Handle(of, tuple(_term(each, own) for each in indices))

    for loop in (n for n in action.guard if isinstance(n, ir.Loop) and n.local.slot in handfuls):
        for code, own in _reached([*action.lets, loop.last], terms):
            if (
                isinstance(code, ir.ZoneRef)
                and code.family == named[handfuls[loop.local.slot]].type.family
            ):
                sure.append(
                    handle(code.zone, code.indices, own)._replace(kind=handfuls[loop.local.slot])
                )
    for is_guard, roots in ((True, action.guard), (False, (*action.lets, *action.procedure.body))):
        for code, own in _reached(roots, terms):
            match code:
                case ir.Count(of=zone, kind=kind) | ir.Move(source=ir.ZoneRef() as zone, kind=kind):
                    is_taken = is_guard or isinstance(code, ir.Move)
                    if is_taken and isinstance(name := _term(kind, own), str):
                        sure.append(handle(zone.zone, zone.indices, own)._replace(kind=name))
                case (
                    ir.Piece(of=zone, position=at)
                    | ir.MoveRun(source=zone, start=at)
                    | ir.Show(row=zone, start=at)
                ):
                    if isinstance(name := _term(at, own), str):
                        sure.append(handle(zone.zone, zone.indices, own)._replace(slot=name))
                case ir.ZoneRef(zone=of) | ir.Load(variable=of) | ir.Store(variable=of):
                    found = handle(of, code.indices, own)
                    if any(
                        isinstance(n, str) and not named[n].type.family.labels for n in found.at
                    ):
                        sure.append(found)
                    if is_guard and isinstance(code, ir.ZoneRef):
                        alike = (n for n in named.values() if n.type.family == code.family)
                        read += (found._replace(kind=each.name) for each in alike)
    sure.sort(key=lambda each: -sum(isinstance(n, str) for n in each.at))
    placed = {each.kind for each in sure}
    return [*dict.fromkeys([*sure, *(each for each in read if each.kind not in placed)])]


class Handles:
    """For one action in one state. Nothing that it works out rests on a secret."""

    def __init__(self, game: ir.Game, action: ir.Action, state: State) -> None:
        self._game, self._action = game, action
        self._by_storage: dict[ir.Storage, list[tuple[_Handle, list[str | int | None]]]] = {}
        for each in _handles(action):
            at = [_value(term, state) for term in each.at]
            self._by_storage.setdefault(each.of, []).append((each, at))

    def meanings(self, drawing: Drawing) -> dict[str, list[Meaning]]:
        """By the page's ids, the likeliest first."""
        found = {id_: own for id_, each in drawing.things.items() if (own := [*self._of(each)])}
        for parameter in self._action.parameters:
            for id_, value in self._standing_for(parameter.type.family):
                if id_ in drawing.values:
                    found.setdefault(id_, []).append({parameter.name: value})
        return found

    def _of(self, thing: Thing) -> Iterator[Meaning]:
        for handle, indices in self._by_storage.get(thing.of, ()):
            pairs = [*zip(indices, thing.at, strict=True)]
            if any(isinstance(term, int) and term != index for term, index in pairs):
                continue
            meaning = {term: index for term, index in pairs if isinstance(term, str)}
            if handle.kind and thing.kind is not None:
                yield meaning | {handle.kind: thing.kind}
            elif handle.slot and thing.slot:
                yield meaning | {handle.slot: thing.slot}
            elif not (handle.kind or handle.slot) and thing.kind is thing.slot is None:
                yield meaning

    def _standing_for(self, family: ir.Family) -> Iterator[tuple[str, int]]:
        """A seat, a cell, a link or a column stands for itself, and a cell also for its region."""
        yield from ((value_id(family, n), n) for n in range(len(family.labels)))
        for board in self._game.boards:
            for regions in (each for each in board.regions.values() if each.family == family):
                cells = enumerate(regions.values)
                yield from ((value_id(board.family, c), n) for c, n in cells if n != ir.NONE)


def _value(term: _Term, state: State) -> str | int | None:
    if term is None or isinstance(term, str):
        return term
    with suppress(Fault):
        return Expressions().value(term)(state, new_frame(0))
    return None
