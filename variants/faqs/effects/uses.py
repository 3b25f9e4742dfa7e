"""Each action of a game with its requirements and its script, and the card that it belongs to."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir import build
from rulespec.ir.analysis import may_leave, slots_read
from variants.faqs.effects.folding import conjuncts, folded, let_value, presence
from variants.faqs.effects.scripts import Line, script, site_of


@dataclass(frozen=True)
class Card:
    """One kind of a type, most often of pieces. It is compared by names, which outlive edits."""

    family: ir.Family = field(compare=False)
    kind: int = field(compare=False)
    full_name: tuple[str, str] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "full_name", (self.family.name, self.name))

    @property
    def name(self) -> str:
        return self.family.label(self.kind)


class Deed(NamedTuple):
    """What a player would say they do: an action, perhaps with a `card` as its `parameter`."""

    action: str
    card: Card | None = None
    parameter: str = ""

    @property
    def name(self) -> str:
        return self.card.name if self.card else self.action


class Requirement(NamedTuple):
    condition: ir.Expr
    reason: str
    span: Span

    def reads(self, parameter: ir.Parameter) -> bool:
        return not slots_read(self.condition).isdisjoint(n.slot for n in parameter.locals)


@dataclass(eq=False)
class Use:
    """An action that can be legal. `deed` is its own, or that of the card which asks for it."""

    phase: int
    action: ir.Action
    actor: ir.Expr
    requirements: list[Requirement]
    lines: list[Line]
    deed: Deed
    is_asked: bool = False
    # The card that each line is for, where it is for one alone.
    cards: dict[Line, Card] = field(default_factory=dict)

    @property
    def site(self) -> int | None:
        return site_of(self.action.procedure.body)

    @cached_property
    def kinds_moved(self) -> list[ir.Expr]:
        return [n.value(n.statement.kind) for n in self.lines if isinstance(n.statement, ir.Move)]

    def singles(self, families: Iterable[ir.Family]) -> list[ir.Parameter]:
        wanted = set(families)
        return [p for p in self.action.parameters if not p.handful and p.type.family in wanted]

    def own_deed(self, parameter: ir.Parameter, kind: int) -> Deed:
        return Deed(self.action.name, Card(parameter.type.family, kind), parameter.name)


def given(expr: ir.Expr, parameter: ir.Parameter, value: int | ir.Expr) -> ir.Expr:
    argument = build.const(value) if isinstance(value, int) else value
    return folded(expr, {parameter.locals[0].slot: argument})


def counted_card(expr: ir.Expr) -> Card | None:
    is_fixed = isinstance(expr, ir.Count) and isinstance(expr.kind, ir.Const)
    return Card(expr.of.family, expr.kind.low) if isinstance(expr, ir.Count) and is_fixed else None


def needed(condition: ir.Expr) -> ir.Count | None:
    """The count of a kind, if all that this asks is that there be some."""
    amount, is_some = presence(condition) or (None, False)
    return amount if is_some and isinstance(amount, ir.Count) else None


class Effects:
    def __init__(self, game: ir.Game) -> None:
        self.game = game
        self.pieces = [each.family for each in game.supplies]
        self.uses = list(self._uses())
        self.automatic = {
            number: script(phase.procedure, {})
            for number, phase in enumerate(game.phases)
            if phase.procedure
        }
        self._named = {
            label: Card(family, kind)
            for family in self.pieces
            for kind, label in enumerate(family.labels)
        }
        # How each card with an effect of its own is played.
        self.deeds: dict[Card, Deed] = {}
        for use in self.uses:
            self._find_cards(use)
        self._hand_down()

    @property
    def _is_whole(self) -> bool:
        """Whether no script was too long to read."""
        bodies = [(use.lines, use.action.procedure) for use in self.uses]
        bodies += (
            (s, p) for n, s in self.automatic.items() if (p := self.game.phases[n].procedure)
        )
        return all(lines or not may_leave([procedure]) for lines, procedure in bodies)

    @cached_property
    def scripts(self) -> list[tuple[Use | None, list[Line]]]:
        return [*((u, u.lines) for u in self.uses), *((None, s) for s in self.automatic.values())]

    def deed_at(self, use: Use, line: Line) -> Deed:
        card = use.cards.get(line)
        return self.deeds[card] if card and card != use.deed.card else use.deed

    def beside(self, use: Use) -> list[Use]:
        return [each for each in self.uses if each.phase == use.phase and each is not use]

    def namesakes(self, use: Use) -> list[Use]:
        """Those that a player would call the same, in any phase. An answer must hold of all."""
        return [n for n in self.uses if (n.deed, n.action.name) == (use.deed, use.action.name)]

    def entries(self, phase: int) -> list[tuple[Use | None, Line]]:
        """The lines that lead there from any other phase."""
        found = [(use, n) for use, lines in self.scripts for n in lines if n.may_lead_to(phase)]
        return [(use, line) for use, line in found if not use or use.phase != phase]

    def _uses(self) -> Iterator[Use]:
        for number, phase in enumerate(self.game.phases):
            for action in phase.actions:
                assert phase.actor
                bound: dict[int, ir.Expr] = {}
                required = []
                for clause in action.guard:
                    if isinstance(clause, ir.Let):
                        bound[clause.local.slot] = let_value(clause, bound)
                    elif isinstance(clause, ir.When):
                        span = clause.span or action.procedure.span
                        condition = folded(clause.condition, bound)
                        required.append(Requirement(condition, clause.reason or "", span))
                if all(each.condition != build.FALSE for each in required):
                    actor, lines = folded(phase.actor.value, {}), script(action.procedure, bound)
                    yield Use(number, action, actor, required, lines, Deed(action.name))

    def _find_cards(self, use: Use) -> None:
        if card := _spent(use):
            use.deed = Deed(use.action.name, card)
            use.cards = dict.fromkeys(use.lines, card)
            self.deeds.setdefault(card, use.deed)
            return
        for parameter in use.singles(self.pieces):
            if parameter.locals[0] in use.kinds_moved:
                for line, kind in _dispatched(use, parameter):
                    card = use.cards[line] = Card(parameter.type.family, kind)
                    self.deeds.setdefault(card, use.own_deed(parameter, kind))
                return

    def _hand_down(self) -> None:
        """A choice to which only one card leads is part of that card."""
        for _ in range(2):
            for use in self.uses:
                leading = {self._card_at(*each) for each in self.entries(use.phase)}
                is_only_way = len(leading) == 1 and use.phase > 0 and self._is_whole
                card = self._asking(use) or (leading.pop() if is_only_way else None)
                if card and card in self.deeds:
                    use.deed, use.is_asked = self.deeds[card], True
                    use.cards = dict.fromkeys(use.lines, card) | (
                        use.cards if len(set(use.cards.values())) > 1 else {}
                    )

    def _asking(self, use: Use) -> Card | None:
        """The card in whose own rule this `ask` is written, and after which it is named."""
        phase = self.game.phases[use.phase]
        rules = [n for n in self.game.sites if n.kind == "rule" and n.span.file == phase.span.file]
        above = (each for each in rules if each.span.line <= phase.span.line)
        rule = max(above, key=lambda each: each.span.line, default=None)
        owner = rule.name.partition(".")[0] if rule and "." in rule.name else ""
        return self._named.get(owner) if phase.name.startswith(f"{owner}_") else None

    def _card_at(self, use: Use | None, line: Line) -> Card | None:
        owners = (name.partition(".")[0] for name in line.rules[::-1] if "." in name)
        own_rule = next(filter(None, map(self._named.get, owners)), None)
        return own_rule or (use.cards.get(line) if use else None)


def _spent(use: Use) -> Card | None:
    """The one kind that the action needs and always takes."""
    wanted = [needed(n) for each in use.requirements for n in conjuncts(each.condition)]
    for count in filter(None, wanted):
        if (card := counted_card(count)) and any(
            isinstance(move := line.statement, ir.Move)
            and not line.tests
            and move.source
            and move.source.zone is count.of.zone
            and line.value(move.kind) == count.kind
            for line in use.lines
        ):
            return card
    return None


def _dispatched(use: Use, parameter: ir.Parameter) -> Iterator[tuple[Line, int]]:
    """The lines that only one value of the parameter can reach."""
    every, passing = frozenset(parameter.type.values), dict[int, frozenset[int]]()
    for line in use.lines if len(every) > 1 else ():
        for test, *_ in line.tests:
            if id(test) not in passing:
                is_read = parameter.locals[0].slot in slots_read(test)
                barred = (n for n in every if is_read and given(test, parameter, n) == build.FALSE)
                passing[id(test)] = every.difference(barred)
        kinds = every.intersection(*(passing[id(each.condition)] for each in line.tests))
        if len(kinds) == 1:
            yield line, min(kinds)
