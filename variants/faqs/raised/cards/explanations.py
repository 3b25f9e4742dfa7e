"""Questions that the spec's own sentences answer: of a card, a special situation or a rule."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir import build
from rulespec.ir.analysis import Code, walk
from rulespec.provenance import Notes
from variants.faqs.effects.folding import conjuncts, parts
from variants.faqs.effects.leads import Lead
from variants.faqs.effects.prose import Passage, Prose, Sources, is_named, sayings, sentences
from variants.faqs.effects.scripts import Line, site_of
from variants.faqs.effects.uses import Card, Effects, Use, counted_card
from variants.faqs.raised.subjects import Raised
from variants.grouping import grouped

Shape = Literal["all", "tie", "equal", "above"]

_MOST_PASSAGES = 4
_MOST_MENTIONS = 2
# An attribute that more kinds have than this singles none of them out.
_MOST_SPECIAL = 3
_LEANS_BACK = re.compile(r"\b(it|its|they|them|this|these|that|those|then|also)\b", re.I)


@dataclass(frozen=True)
class CardText(Raised):
    kind = "card"
    part = "cards"
    cards: tuple[Card, ...]
    text: Prose


@dataclass(frozen=True)
class Situation(Raised):
    """A flag is set for `all`, a phase has a `tie`, or a number is `equal` or `above`."""

    kind = "situation"
    shape: Shape
    terms: tuple[str, ...]
    text: Prose


@dataclass(frozen=True)
class RuleText(Raised):
    kind = "rule"
    site_kind: str
    text: Prose


class _Note(NamedTuple):
    text: Prose
    site: int | None
    span: Span
    notes: Notes


class Explainer:
    def __init__(self, effects: Effects, sources: Sources) -> None:
        self._effects, self._sources, self._game = effects, sources, effects.game
        self._blocks: dict[int, list[Code]] = {}
        for _, lines in effects.scripts:
            for line in lines:
                for site in line.sites[-1:]:
                    self._blocks.setdefault(site, []).append(line.statement)
                if (
                    isinstance(node := line.statement, ir.If)
                    and (n := site_of(node.then)) is not None
                ):
                    self._blocks.setdefault(n, []).append(node.condition)

    def _source(self, site: int) -> str:
        return self._sources.of(self._game.sites[site].notes, self._own_code(site), self._game)

    def _own_code(self, site: int) -> list[Code]:
        return [ir.Visit(self._game.sites[site].span, site), *self._blocks.get(site, ())]

    def _note(self, site: int, text: Prose) -> _Note:
        return _Note(text, site, self._game.sites[site].span, self._game.sites[site].notes)

    def cards(self) -> Iterator[Lead]:
        found: dict[Card, list[_Note]] = {}
        for card, note in self._mentions():
            found.setdefault(card, []).append(note)
        # What is named all over the rules is one of the game's staples, and no special case.
        found = {card: notes for card, notes in found.items() if len(notes) <= _MOST_MENTIONS}
        for use in self._effects.uses:
            for card, lines in grouped(use.cards, use.cards.__getitem__).items():
                notes = list(self._own_notes(use, card, lines))
                if card in found:
                    notes = [n for n in notes if isinstance(n.text[0], Passage)]
                if notes:
                    found.setdefault(card, []).extend(notes)

        def text(card: Card) -> Prose:
            every = dict.fromkeys(each for note in found[card] for each in note.text)
            return tuple(every)[:_MOST_PASSAGES]

        for prose, alike in grouped(found, text).items():
            notes = found[alike[0]]
            first = next((each for each in notes if each.notes.assumed), notes[0])
            subject = CardText((alike[0].name,), tuple(alike), prose)
            yield Lead(subject, first.site, tuple(each.span for each in notes), first.notes)

    def _own_notes(self, use: Use, card: Card, lines: list[Line]) -> Iterator[_Note]:
        """What is written in the card's own code, and holds whenever it is played."""
        depth = min(len(each.tests) for each in lines)
        is_fixed = all(not _reads_table(test.condition) for test in lines[0].tests)
        sure = [n for n in lines if len(n.tests) == depth and not n.is_looped and n.sites]
        for site in dict.fromkeys(each.sites[-1] for each in sure) if is_fixed else ():
            own = self._game.sites[site]
            if own.kind == "rule" and not own.name.startswith(f"{card.name}."):
                continue
            texts = [self._source(site)]
            if texts[0] and is_named(self._game, card, own.notes.assumed or ""):
                texts.append(own.notes.assumed or "")
            prose: Prose = tuple(Passage(each) for each in texts if each)
            if not (prose or use.is_asked or use.deed.card):
                prose = sayings(self._game, (n for n in sure if n.sites[-1] == site), use.actor)
            if prose:
                yield self._note(site, prose)

    def _mentions(self) -> Iterator[tuple[Card, _Note]]:
        """Sentences that name a kind, over code that singles it out."""
        for site, code in self._blocks.items():
            is_cards_own = any(use.site == site and use.deed.card for use in self._effects.uses)
            if not is_cards_own and (source := self._source(site)):
                for card, passage in self._about(source, code):
                    yield card, self._note(site, (passage,))
        for define, notes in self._sources.defines(self._game):
            for card, passage in self._about(notes.source or "", [define.value]):
                yield card, _Note((passage,), None, define.span, notes)

    def _about(self, source: str, code: list[Code]) -> Iterator[tuple[Card, Passage]]:
        singled, each = dict.fromkeys(self._singled_out(code)), sentences(source)
        named = [[card for card in singled if is_named(self._game, card, n)] for n in each]
        for card in singled:
            if numbers := [n for n, cards in enumerate(named) if card in cards]:
                if numbers[0] and _LEANS_BACK.search(each[numbers[0]]):
                    numbers.insert(0, numbers[0] - 1)
                yield card, Passage(source, tuple(numbers) if len(numbers) < len(each) else ())

    def _singled_out(self, code: list[Code]) -> Iterator[Card]:
        for part in walk(code, into_calls=False):
            match part:
                case ir.Count() if card := counted_card(part):
                    yield card
                case ir.Binary(op="==", left=ir.Local(family=family), right=ir.Const() as kind):
                    if family and family in self._effects.pieces and kind.value != ir.NONE:
                        yield Card(family, kind.value)
                case ir.Lookup(table=ir.Table(indices=(index,)) as table):
                    having = [n for n in index.values if table.values[table.position([n])] > 0]
                    if index.family in self._effects.pieces and len(having) <= _MOST_SPECIAL:
                        yield from (Card(index.family, each) for each in having)

    def situations(self) -> Iterator[Lead]:
        phases = {id(s): self._game.phases[n].name for n, s in self._effects.automatic.items()}
        for use, lines in self._effects.scripts:
            for line in lines:
                node = line.statement
                if not isinstance(node, ir.If) or (site := site_of(node.then)) is None:
                    continue
                found = self._shape(line.value(node.condition), phases.get(id(lines), ""))
                if not found:
                    continue
                shape, terms = found
                if shape == "above":
                    # The rule for going over a limit is mostly cited for the whole step.
                    around = (n for n in (site, *line.sites[::-1]) if self._source(n))
                    site = next(around, site)
                source = self._source(site)
                if source and (
                    shape != "above" or any(n.replace("_", " ") in source for n in terms)
                ):
                    own = [n for n in lines if n.sites[-1:] == (site,) and shape == "all"]
                    sure = (n for n in own if n.tests[-1].span == node.span)
                    text = (*sayings(self._game, sure, use.actor if use else None), Passage(source))
                    _, _, span, notes = self._note(site, text)
                    yield Lead(Situation((shape, *terms), shape, terms, text), site, (span,), notes)

    def _shape(self, test: ir.Expr, phase: str) -> tuple[Shape, tuple[str, ...]] | None:
        def is_labelled(kind: str, name: str) -> bool:
            return bool(self._game.labels.get((kind, name), ("",))[0])

        match test:
            case ir.Fold(op="all", clauses=(ir.Loop(),), value=ir.Load(variable=flag)):
                return ("all", (flag.name,)) if is_labelled("var", flag.name) else None
        if (count := _above_one(test)) and is_labelled("phase", phase):
            best = (n for n in walk([count]) if isinstance(n, ir.Fold) and n.op in ("max", "min"))
            return ("tie", (phase,)) if any(best) else None
        match conjuncts(test)[-1:]:
            case [ir.Binary(op="==", left=one, right=other)]:
                shape: Shape = "equal"
            case [ir.Not(operand=ir.Binary(op="<=", left=one, right=other))] | [
                ir.Binary(op="<", left=other, right=one)
            ]:
                shape = "above"
            case _:
                return None
        names = [
            each.function.name
            for each in (one, other)
            if isinstance(each, ir.Call) and each.function.family == ir.NUMBER
        ]
        return (shape, tuple(names)) if len(set(names)) == 2 else None

    def rules(self) -> Iterator[Lead]:
        """What a variant adds, what scores, what says who is next, and actions that cost turns."""
        game, lines = self._game, [line for _, each in self._effects.scripts for line in each]
        picking = [each for each in lines if _picks_player(game, each.statement)]
        flags = {n.variable for x in picking for n in walk([x.statement]) if isinstance(n, ir.Load)}
        new = [n for n in self._blocks if self._sources.is_new(self._own_code(n), game)]
        scoring = [each for each in lines if _scores(game, each.statement)]
        marking = [use.site for use in self._effects.uses if _marks_actor(use, flags)]
        deciding = [*new, *(self._owner(each) for each in scoring), *marking]
        for site in dict.fromkeys([*deciding, *map(self._owner, picking)]):
            if site is None or not (source := self._source(site)):
                continue
            own = game.sites[site]
            is_labelled = game.labels.get((own.kind, own.name), ("",))[0]
            if site in marking or (is_labelled and own.kind in ("rule", "phase")):
                subject = RuleText((own.name,), own.kind, (Passage(source),))
                yield Lead(subject, site, (own.span,), own.notes)

    def _owner(self, line: Line) -> int | None:
        return next((n for n in line.sites[::-1] if self._game.sites[n].kind != "branch"), None)


def _scores(game: ir.Game, store: ir.Statement) -> bool:
    """Whether it adds to the variable that decides the game."""
    match game.ranking[0].value if game.ranking else None, store:
        case ir.Load(variable=score), ir.Store(variable=changed, value=value) if score is changed:
            added = value.value if isinstance(value, ir.Checked) else value
            return isinstance(added, ir.Binary) and added.op == "+"
    return False


def _picks_player(game: ir.Game, store: ir.Statement) -> bool:
    """Whether it chooses a player by a test, and not merely the next."""
    is_seat = isinstance(store, ir.Store | ir.Roll) and store.variable.type.family == game.seats
    return is_seat and any(isinstance(each, ir.When) for each in walk([store], into_calls=False))


def _reads_table(test: ir.Expr) -> bool:
    return any(isinstance(each, ir.Load | ir.Count | ir.Size | ir.Call) for each in parts(test))


def _above_one(test: ir.Expr) -> ir.Expr | None:
    match test:
        case ir.Binary(op="<", left=build.ONE, right=ir.Fold(op="sum") as count):
            return count
        case ir.Not(operand=ir.Binary(op="<=", left=ir.Fold(op="sum") as count, right=build.ONE)):
            return count
    return None


def _marks_actor(use: Use, flags: set[ir.Variable]) -> bool:
    return not (use.action.parameters or use.deed.card) and any(
        isinstance(store := line.statement, ir.Store)
        and not line.tests
        and store.variable in flags
        and (store.value, store.indices) == (build.TRUE, (use.actor,))
        for line in use.lines
    )
