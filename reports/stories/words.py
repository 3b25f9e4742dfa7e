"""A game's own words for its seats, pieces, places and moves, in the reader's language."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from engines import views
from engines.causes import NotThere, PiecesMissing
from engines.facts import Instance, Shown
from engines.steps import Move, Refusal, Said, State, action_of, argument_values
from reports.languages import contexts
from reports.languages.numbered import Pattern, number_patterns, region_pattern
from reports.languages.translator import PLACEHOLDER, Translator, fill
from reports.stories.scores import lowest_wins
from rulespec import catalogue, ir
from rulespec.diagnostics import Span
from rulespec.provenance import Notes, Ruling

# Pieces by kind. None stands for a piece that the reader cannot see.
Pieces = Counter[int | None]
_CELL = re.compile("[a-z]{1,2}[0-9]+(?![a-z])")


def spaced(name: str) -> str:
    return name.partition("<")[0].replace("_", " ").replace(".", " ").strip()


def capitalised(text: str) -> str:
    """A cell's name keeps its case."""
    return text if _CELL.match(text) else text[:1].upper() + text[1:]


def is_coordinate(name: str) -> bool:
    """Cells and regions, such as `b3` and `room_b3`."""
    return re.fullmatch(r"(\w+_)?[a-z]{1,2}[0-9]+", name) is not None


def place_in_spec(span: Span) -> str:
    """`file:line`. A shipped game's file is given from the package down."""
    path = Path(span.file)
    for spec in catalogue.shipped().values():
        if path.is_relative_to(spec.parent):
            path = path.relative_to(spec.parents[3])
            return f"{path.as_posix()}:{span.line}"
    return f"{span.file}:{span.line}" if span.line else span.file


def _as_written(name: str) -> str:
    """The step that carries out the choices of all reads as their phase."""
    return name.removesuffix(".then")


class Words:
    """With `bookkeeping`, what the spec's labels hide from players is shown too.

    A move whose arguments are all hidden goes by its general label. So does one with any hidden,
    unless it `fills_in_secrets`, which tells more but may not fit the label's grammar.
    """

    def __init__(
        self,
        game: ir.Game,
        tr: Translator | None = None,
        *,
        bookkeeping: bool = False,
        fills_in_secrets: bool = True,
    ) -> None:
        self.game = game
        self.tr = tr or Translator()
        self._bookkeeping = bookkeeping
        self._fills_in_secrets = fills_in_secrets
        self._patterns: dict[ir.Family, dict[str, Pattern]] = {}

    def text(self, written: str | None) -> str:
        """A text of the spec, such as a question or a reason."""
        return self.tr.lookup(written) if written else ""

    def reading(self, ambiguity: ir.Ambiguity, reading: ir.Reading | None = None) -> str:
        """As an answer to the ambiguity's question. By default, the reading in force."""
        reading = reading or ambiguity.readings[ambiguity.chosen]
        return self.tr.lookup(reading.text, contexts.of_reading(ambiguity.name, reading.name))

    def answer(self, notes: Notes | Ruling, name: str | None = None) -> str:
        """What the author answers. `name` is that of the case or edge that has the `notes`."""
        if isinstance(notes, Ruling):
            context = contexts.of_answer(notes.name)
        else:
            context = contexts.of_answer(name, notes.situation)
        return self.tr.lookup(notes.answer, context) if notes.answer else ""

    def shows(self, kind: str, name: str) -> bool:
        return self._bookkeeping or self.game.labels.get((kind, _as_written(name))) != ("",)

    def name(self, kind: str, name: str) -> str:
        """A zone, variable, phase, action or rule, in general."""
        name = _as_written(name)
        plain, *_ = self.game.labels.get((kind, name), ("",))
        if self.game.labels.get((kind, name)) == ("",):
            return spaced(name)
        return self.tr.lookup(plain or spaced(name), kind)

    @property
    def tells_unlabelled(self) -> bool:
        """Where a spec has labels, players get only narration of what has none."""
        return self._bookkeeping or not self.game.labels

    def template(self, kind: str, name: str) -> str:
        """Its label with blanks for indices or arguments, if it has one."""
        _, *full = self.game.labels.get((kind, name), ("",))
        return self.tr.lookup(full[0], kind) if full else ""

    def listed(self, items: Iterable[str]) -> str:
        return self.tr(", ").join(items)

    def clauses(self, items: Iterable[str]) -> str:
        return self.tr.used("as the comma between clauses", ", ").join(items)

    def joined(self, items: Sequence[str]) -> str:
        if len(items) < 2:
            return "".join(items)
        return self.tr("{first} and {last}", first=self.listed(items[:-1]), last=items[-1])

    def sentences(self, *parts: str) -> str:
        joined, *rest = [part for part in parts if part] or [""]
        for part in rest:
            # A sentence that was left in English needs its space in any language.
            if joined[-1] in ".!?" and part[0].isascii():
                joined = f"{joined} {part}"
            else:
                joined = self.tr("{sentence} {next}", sentence=joined, next=part)
        return joined

    def sentence(self, text: str) -> str:
        if not text or text.rstrip('"”」』)）')[-1:] in ".!?。！？":  # noqa: RUF001
            return capitalised(text)
        return self.tr("{sentence}.", sentence=capitalised(text))

    def seat(self, seat: int) -> str:
        return self.value(self.game.seats, seat)

    def value(self, family: ir.Family, value: int, count: int = 1) -> str:
        label = family.label(value)
        if not family.labels:
            return label
        if family == ir.TRUTH:
            return self.tr("yes") if value else self.tr("no")
        if value == ir.NONE:
            return self.tr("none")
        if family == self.game.phase_names:
            return self.tr("the end") if value == self.game.over else self.name("phase", label)
        texts = value_texts(self.game, family, label)
        if family == self.game.seats and not texts:
            return self.tr("Player {number}", number=value + 1)
        return self._value_name(family, label, texts, count)

    def _value_name(self, family: ir.Family, label: str, texts: tuple[str, ...], count: int) -> str:
        if family not in self._patterns:
            self._patterns[family] = value_patterns(self.game, family)
        context, pattern = contexts.of_value(family.name), self._patterns[family].get(label)
        name, many = (texts[0], texts[-1]) if texts else (spaced(label), "")
        if pattern and not self.tr.has(name, context):
            found = self.tr.lookup(pattern.texts[0], context, pattern.texts[-1], count)
            return fill(found, pattern.blanks)
        is_cell = not (texts or pattern) and is_coordinate(label)
        return name if is_cell else self.tr.lookup(name, context, many, count)

    def pieces(self, family: ir.Family, pieces: Pieces) -> str:
        known = sorted((kind, n) for kind, n in pieces.items() if n > 0 and kind is not None)
        parts = [self._several(family, kind, count) for kind, count in known]
        if pieces[None] > 0:
            own = self._counted(family, "{count} unseen", count=pieces[None])
            parts.append(own or self.tr("{count} unseen", count=pieces[None]))
        return self.listed(parts) or self.tr("nothing")

    def _several(self, family: ir.Family, kind: int, count: int) -> str:
        name = self.value(family, kind, count)
        has_plural = len(value_texts(self.game, family, family.label(kind))) > 1
        if count == 1 and not has_plural:
            return name
        if own := self._counted(family, "{count} {pieces}", count=count, pieces=name):
            return own
        if has_plural:
            return self.tr("{count} {pieces}", count=count, pieces=name)
        return self.tr("{count} × {piece}", count=count, piece=name)  # noqa: RUF001

    def _counted(self, family: ir.Family, text: str, **values: object) -> str:
        """With the measure word of that type of piece, if the catalogue gives one."""
        context = contexts.of_count(family.name)
        return fill(self.tr.lookup(text, context), values) if self.tr.has(text, context) else ""

    def mentioned(self, part: Shown) -> str:
        """Within a sentence, where "nothing" may need other words than it does in a table."""
        if any(part.values) if part.shape == "counts" else part.values:
            return self.shown(part)
        own = self._counted(part.family, "nothing")
        return own or self.tr.used("as the object of a move: no pieces", "nothing")

    def shown(self, part: Shown) -> str:
        if part.shape == "counts":
            return self.pieces(part.family, Counter(dict(enumerate(part.values))))
        values = [self.value(part.family, each) for each in part.values]
        return self.listed(values) or self.tr("nothing")

    def said(self, said: Said) -> str:
        sources = (found[1].strip() for found in PLACEHOLDER.finditer(said.template) if found[1])
        parts = dict(zip(sources, map(self.mentioned, said.shown), strict=False))
        return capitalised(fill(self.text(said.template), parts))

    def storage(self, storage: ir.Storage, at: Sequence[int]) -> str:
        return self.instance(Instance.of(storage, at))

    @cached_property
    def _decks(self) -> dict[str, ir.Zone]:
        """By the names of their parts."""
        zones = {each.name: each for each in self.game.zones}
        return {name: zones[each.part_of] for name, each in zones.items() if each.part_of}

    def whole(self, instance: Instance) -> Instance:
        """The deck that it is a part of, or else itself."""
        deck = self._decks.get(instance.name)
        return instance._replace(name=deck.name) if deck else instance

    def instance(self, instance: Instance) -> str:
        kind, name, types, at = instance
        if deck := self._decks.get(name):
            whole = self.instance(self.whole(instance))
            if deck.top and deck.top.name == name:
                return self.tr("the top of {thing}", thing=whole)
            is_bottom = deck.bottom and deck.bottom.name == name
            return self.tr("the bottom of {thing}", thing=whole) if is_bottom else whole
        if len(at) < len(types):
            return self.name(kind, name)
        indices = [self.value(each.family, n) for each, n in zip(types, at, strict=True)]
        if full := self.template(kind, name):
            return fill(full, {str(n): index for n, index in enumerate(indices, start=1)})
        name = self.name(kind, name)
        if indices and types[0].family == self.game.seats:
            name = self.tr("{player}'s {thing}", player=indices.pop(0), thing=name)
        if indices:
            return self.tr("{thing} ({which})", thing=name, which=self.listed(indices))
        return name

    def move(
        self, state: State, move: Move, *, hide_secrets: bool = False, chosen: int | None = None
    ) -> str:
        """With `chosen`, only so many of its arguments have been picked yet."""
        action = action_of(self.game, state, move)
        phase = self.game.phases[state[ir.PHASE_CELL]]
        if phase.may_decline and move.action and ("action", action.name) not in self.game.labels:
            return self.tr("decline to {action}", action=self.name("action", phase.actions[0].name))
        return self.action(action, move, hide_secrets=hide_secrets, chosen=chosen)

    def action(
        self, action: ir.Action, move: Move, *, hide_secrets: bool, chosen: int | None = None
    ) -> str:
        arguments, seen = {}, []
        for parameter, values in argument_values(action, move):
            family = parameter.type.family
            shown = self.mentioned(
                Shown(family, "counts" if parameter.handful else "value", values)
            )
            hidden = parameter.secret and hide_secrets
            arguments[parameter.name] = self.tr("something secret") if hidden else shown
            seen += [] if hidden else [shown]
        is_labelled = len(seen) < len(arguments) and self.template("action", action.name)
        if is_labelled and not (seen and self._fills_in_secrets):
            return self._generally(action, seen)
        arguments |= dict.fromkeys(list(arguments)[chosen:] if chosen else (), "…")
        return self.action_with(action, arguments)

    def action_with(self, action: ir.Action, arguments: dict[str, str]) -> str:
        """With these words for its parameters."""
        if full := self.template("action", action.name):
            return fill(full, arguments)
        return self._generally(action, [*arguments.values()])

    def _generally(self, action: ir.Action, arguments: list[str]) -> str:
        name = self.name("action", action.name)
        if not arguments:
            return name
        which = self.tr("; ").join(arguments)
        return self.tr("{thing} ({which})", thing=name, which=which)

    def about(self, state: State) -> list[str]:
        """What a waiting ask is about."""
        return [
            self.tr("{name}: {text}", name=self.name("var", name), text=self.shown(value))
            for name, value in views.about(self.game, state)
            if self.shows("var", name)
        ]

    def refusal(self, refusal: Refusal, *, as_told: bool = False) -> str:
        if as_told and refusal.is_secret:
            return self.tr("the rules do not allow it")
        if isinstance(refusal.cause, PiecesMissing):
            return self.tr("those pieces are not there to choose")
        if isinstance(cause := refusal.cause, NotThere):
            piece, zone = self.shown(cause.piece), self.instance(cause.zone)
            return self.tr("there is no {piece} in {zone}", piece=piece, zone=zone)
        return self.text(refusal.reason)

    def key(self, number: int) -> str:
        """A ranking key, from 1, to fit "the player with ... wins"."""
        if ("key", str(number)) in self.game.labels:
            return self.name("key", str(number))
        if number == 1:
            is_lowest = lowest_wins(self.game)
            return self.tr("the lower score") if is_lowest else self.tr("the higher score")
        return self.tr("the better result in tie-break {number}", number=number - 1)

    def term(self, thing: Shown | Instance) -> str:
        """For an engine's message, with seats and indices as the story names them."""
        if isinstance(thing, Instance):
            return self.instance(thing) if thing.at else thing.text
        is_seat = thing.family == self.game.seats and thing.text in thing.family.labels
        return self.shown(thing) if is_seat else thing.text


def value_texts(game: ir.Game, family: ir.Family, label: str) -> tuple[str, ...]:
    labels = game.labels
    return labels.get(("value", f"{family.name}.{label}")) or labels.get(("value", label), ())


def value_names(game: ir.Game, family: ir.Family) -> dict[str, tuple[str, ...]]:
    """The name, and perhaps the plural, of each value that has words to translate."""
    names = {}
    for label in family.labels:
        if texts := value_texts(game, family, label):
            names[label] = texts
        elif "_" in label or not is_coordinate(label):
            names[label] = (spaced(label),)
    return names


def value_patterns(game: ir.Game, family: ir.Family) -> dict[str, Pattern]:
    names = value_names(game, family)
    regions = {
        label: pattern
        for label, texts in names.items()
        if texts == (spaced(label),) and is_coordinate(label)
        if (pattern := region_pattern(texts[0]))
    }
    return regions | number_patterns({n: names[n] for n in names if n not in regions})
