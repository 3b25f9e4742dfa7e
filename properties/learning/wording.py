"""How the spec's own lines name a player or a test, which the lowered form has forgotten."""

from collections.abc import Sequence

from properties.learning.ways import EVERYBODY, RECEIVER
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.syntax import nodes


class Wording:
    def __init__(self, game: ir.Game, declarations: Sequence[nodes.Declaration]) -> None:
        self._game = game
        every = nodes.walk(declarations)
        self._statements = {n.span: n for n in every if isinstance(n, nodes.Statement)}
        self._actors = {n.name: n.actor for n in every if isinstance(n, nodes.Phase)}
        self.seen_by = {
            n.name: n.visibility
            for n in every
            if isinstance(n, nodes.Zone | nodes.Variable) and isinstance(n.visibility, nodes.SeenBy)
        }
        # The walk goes inwards, so the nearest test is written last.
        self.tests: dict[Span, str] = {}
        for each in every:
            if isinstance(each, nodes.If):
                self._note(each.then, each.condition.span.text)
                self._note(each.otherwise, f"not ({each.condition.span.text})")
            elif isinstance(each, nodes.For) and each.clause.condition:
                self._note(each.body, each.clause.condition.span.text)

    def _note(self, block: nodes.Block, test: str) -> None:
        self.tests |= {each.span: test for each in nodes.walk(block)}

    def is_passing(self, span: Span) -> bool:
        return isinstance(self._statements.get(span), nodes.PassOn)

    def actor(self, phase: ir.Phase) -> str:
        assert phase.actor
        written = self._actors.get(phase.name)
        return written.span.text if written else self._player(phase.actor.value)

    def audience(self, span: Span, seat: ir.Expr | None) -> str:
        match self._statements.get(span):
            case nodes.Reveal(audience=written) | nodes.PassOn(receiver=written) if (
                seat and written
            ):
                return written.span.text
        return self._player(seat) if seat else EVERYBODY

    def viewer(self, span: Span, storage: ir.Storage, at: Sequence[ir.Expr]) -> str | None:
        """Who sees what this line writes there, if anybody does."""
        if storage.visibility in ("public", "hidden"):
            return EVERYBODY if storage.visibility == "public" else None
        if storage.visibility != "private":
            return RECEIVER
        match self._statements.get(span):
            case nodes.PassOn(receiver=written) if not isinstance(written, nodes.Index):
                return written.span.text
            case nodes.Move(target=place) | nodes.Draw(target=place) | nodes.Assign(target=place):
                while isinstance(place, nodes.Index):
                    if place.base.span.text == storage.name:
                        return place.index.span.text
                    place = place.base
        return self._player(at[0])

    def _player(self, seat: ir.Expr) -> str:
        match seat:
            case ir.Const():
                return self._game.seats.label(seat.value)
            case ir.Checked():
                return self._player(seat.value)
            case ir.Local(name=name) if seat.family:
                return name
            case ir.Load(variable=variable, indices=()):
                return variable.name.rpartition(".")[2]
        return RECEIVER
