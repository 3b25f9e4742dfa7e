"""The situations of a game that its players may ask about, each as something to watch for."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from engines.reference import Reference
from engines.steps import Step
from properties.refusals import bars, requirements
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir import build
from rulespec.ir.analysis import live_sites
from rulespec.provenance import Notes

Kind = Literal["edge", "site", "tie", "loss", "refusal"]
Key = Hashable


@dataclass(frozen=True, eq=False)
class Topic:
    """Met by a step that visits one of `sites`, or that leaves `condition` true.

    `name` is that of the edge, site or action. `numbers` say more: how many ranking keys are level,
    or a refusal's action and its place in the guard.
    `text` is an edge's question or a refusal's reason.
    """

    kind: Kind
    name: str
    span: Span
    notes: Notes = field(default_factory=Notes)
    sites: frozenset[int] = frozenset()
    condition: ir.Function | None = None
    numbers: tuple[int, ...] = ()
    text: str = ""

    @property
    def key(self) -> Key:
        """What it has in common with itself at another player count."""
        if self.kind == "edge":
            return self.kind, self.name
        return self.kind, self.name, self.span, self.kind == "tie" and self.numbers

    @property
    def is_worded(self) -> bool:
        """Whether the spec says in words what this is."""
        return self.kind == "edge" or bool(self.notes.situation)

    def is_met(self, engine: Reference, step: Step) -> bool:
        if not self.sites.isdisjoint(step.visits):
            return True
        condition = None if step.ends_play else self.condition
        return condition is not None and engine.holds(condition, step.after)


def topics(game: ir.Game) -> list[Topic]:
    return [*declared_topics(game), *_ties(game), *_refusals(game)]


def _condition(value: ir.Expr, span: Span, slots: int = 0) -> ir.Function:
    return ir.Function("watched", (), slots, value, ir.TRUTH, span)


def _in_phase(game: ir.Game, *phases: int) -> ir.Expr:
    (cell,) = (each for each in game.variables if each.base == ir.PHASE_CELL)
    return build.any_of(build.binary("==", build.load(cell), build.const(n)) for n in phases)


def declared_topics(game: ir.Game) -> Iterator[Topic]:
    live = {number: game.sites[number] for number in live_sites(game)}
    for edge in game.edges:
        marks = frozenset(n for n, s in live.items() if s.kind == "edge" and s.name == edge.name)
        if marks or edge.condition:
            yield Topic(
                "edge", edge.name, edge.span, edge.notes, marks, edge.condition, text=edge.question
            )
    for number, site in live.items():
        if site.kind not in ("edge", "ensure"):
            yield Topic("site", site.name, site.span, site.notes, frozenset([number]))
    yield from _losses(game)


def _leaders(game: ir.Game, keys: Sequence[ir.Function]) -> ir.Expr:
    """How many sides have a seat that nobody beats on these keys."""

    def holds_own(seat: int, rival: int) -> ir.Expr:
        test: ir.Expr = build.TRUE
        for key, sign in reversed([*zip(keys, game.signs, strict=False)]):
            own, other = (build.call(key, [build.const(each)]) for each in (seat, rival)[::sign])
            level = build.all_of([build.binary("==", own, other), test])
            test = build.any_of([build.binary("<", other, own), level])
        return test

    seats = range(game.players)
    leads = [build.all_of(holds_own(s, r) for r in seats if r != s) for s in seats]
    if not (sides := game.sides):
        return build.total(leads)

    def is_first_of_its_side(seat: int) -> ir.Expr:
        allied = (
            build.are_allies(sides.of, build.const(seat), build.const(n)) for n in range(seat)
        )
        earlier = build.any_of(map(build.all_of, zip(allied, leads, strict=False)))
        return build.all_of([leads[seat], build.negation(earlier)])

    return build.total(map(is_first_of_its_side, seats))


def _ties(game: ir.Game) -> Iterator[Topic]:
    """For each number of keys: the leaders are level on those, and the next key parts them."""
    keys = () if game.is_cooperative else game.ranking
    is_won = build.negation(build.call(game.loss, [build.ZERO])) if game.loss else build.TRUE
    if game.winner:
        is_open = build.binary("==", build.call(game.winner, [build.ZERO]), build.const(ir.NONE))
        is_won = build.all_of([is_won, is_open])
    for level in range(1, len(keys) + 1):
        fewer = _leaders(game, keys[: level + 1]) if level < len(keys) else build.ONE
        tied = build.binary("<", fewer, _leaders(game, keys[:level]))
        span = keys[min(level, len(keys) - 1)].span
        condition = _condition(build.all_of([_in_phase(game, game.over), is_won, tied]), span)
        yield Topic("tie", "", span, game.ranking_notes, condition=condition, numbers=(level,))


def _losses(game: ir.Game) -> Iterator[Topic]:
    for test, notes in game.ways_to_lose:
        is_lost = build.all_of([_in_phase(game, game.over), build.call(test, [])])
        yield Topic("loss", "", test.span, notes, condition=_condition(is_lost, test.span))


def _refusals(game: ir.Game) -> Iterator[Topic]:
    for index, phase in enumerate(game.phases):
        here = _in_phase(game, index)
        for number, action in enumerate(phase.actions):
            span, slots = action.procedure.span, action.procedure.slots
            for position in requirements(action):
                clause = action.guard[position]
                assert isinstance(clause, ir.When) and clause.span
                barred = build.fold("any", bars(action, position), build.TRUE, span)
                condition = _condition(build.all_of([here, barred]), span, slots)
                yield Topic(
                    "refusal",
                    action.name,
                    clause.span,
                    condition=condition,
                    numbers=(number, position),
                    text=clause.reason or "",
                )
