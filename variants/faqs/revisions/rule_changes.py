"""What differs between two editions of the rules: their data, and then their text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from engines.facts import Shown
from properties.equivalence.identity import are_identical
from rulespec import ir
from rulespec.ir.analysis import play_code, walk
from rulespec.syntax import nodes
from variants.faqs.revisions.outlines import Outline, acting, code_text
from variants.grouping import grouped


class Datum(NamedTuple):
    """An `attribute` of the kind `name` of a `family`, or else something that the game declares."""

    kind: Literal["kind", "option", "table", "var", "zone"]
    name: str
    attribute: str = ""
    family: str = ""


@dataclass(frozen=True)
class DataChange:
    """For these numbers of `players`, or with none for all. A kind that is lacking has no value."""

    datum: Datum
    was: Shown | None
    now: Shown | None
    players: tuple[int, ...] = ()


class Version(NamedTuple):
    """Of a rule: the sentences that it quotes and the lines that it has, unlike the other one."""

    quotes: tuple[str, ...]
    lines: tuple[str, ...]


@dataclass(frozen=True)
class RuleChange:
    """With no `was` it is new, and with no `now` withdrawn. If no lines differ, it is reworded."""

    keyword: str
    name: str
    place: str | None
    was: Version | None
    now: Version | None


def _games(old: Outline, new: Outline, counts: Sequence[int]) -> list[tuple[ir.Game, ir.Game]]:
    def game(outline: Outline, players: int) -> ir.Game:
        return outline.spec.game(replace(outline.configuration, players=players))

    return [(game(old, players), game(new, players)) for players in counts]


def data_changes(old: Outline, new: Outline, counts: Sequence[int]) -> list[DataChange]:
    """Of a kind that only one edition has, there is just its number of copies."""
    found: list[tuple[Datum, Shown | None, Shown | None, int]] = []
    for before, after in _games(old, new, counts):
        was, now = dict(_data(old, before)), dict(_data(new, after))
        for datum in dict.fromkeys([*now, *was]):
            one, other = was.get(datum), now.get(datum)
            is_told = (one and other) or datum.attribute == "copies"
            if is_told and _label(one) != _label(other):
                found.append((datum, one, other, after.players))
    alike = grouped(found, lambda each: (each[0], _label(each[1]), _label(each[2]))).values()
    return [
        DataChange(*each[0][:3], tuple(n[3] for n in each) if len(each) < len(counts) else ())
        for each in alike
    ]


def _label(value: Shown | None) -> str | None:
    """A value's number changes whenever a kind is put in before it."""
    return value.text if value else None


def _data(outline: Outline, game: ir.Game) -> Iterator[tuple[Datum, Shown]]:
    for supply in game.supplies:
        for kind, copies in zip(supply.family.labels, supply.copies, strict=True):
            if copies:
                yield (
                    Datum("kind", kind, "copies", supply.family.name),
                    Shown.one(ir.NUMBER, copies),
                )
    for table in outline.attributes(game.players):
        family, attribute = table.indices[0].family, table.name.partition(".")[2]
        for kind, value in zip(family.labels, table.values, strict=True):
            yield Datum("kind", kind, attribute, family.name), Shown.one(table.family, value)
    for option in game.options:
        yield Datum("option", option.name), Shown.one(option.type.family, option.value)
    for variable in (each for each in game.variables if not each.internal):
        yield Datum("var", variable.name), Shown.one(variable.type.family, variable.initial)
    for zone in (each for each in game.zones if each.capacity and not each.internal):
        if not zone.part_of:
            yield Datum("zone", zone.name), Shown.one(ir.NUMBER, zone.capacity or 0)
    for table in _declared_tables(outline, game):
        for at in table.instances():
            indices = ", ".join(n.family.label(v) for n, v in zip(table.indices, at, strict=True))
            entry = Shown.one(table.family, table.values[table.position(at)])
            yield Datum("table", table.name, indices), entry


def _declared_tables(outline: Outline, game: ir.Game) -> list[ir.Table]:
    """Less any that the compiler has folded away."""
    declared = {each.name for each in outline.rules if each.keyword == "table"}
    read = (each.table for each in walk(play_code(game)) if isinstance(each, ir.Lookup))
    return [each for each in dict.fromkeys(read) if each.name in declared]


def rule_changes(
    old: Outline, new: Outline, counts: Sequence[int], data: Sequence[DataChange]
) -> Iterator[RuleChange]:
    """Without what `data` has told, and without code if the games are one program."""
    is_alike = all(are_identical(*each) for each in _games(old, new, counts))
    told = {each.datum.name for each in data if each.datum.kind != "kind"}
    after = _parts(new)
    before = _renamed(_parts(old), after)
    for key in dict.fromkeys([*after, *before]):
        was, now = before.get(key), after.get(key)
        if not (was and now):
            part = was or now
            assert part
            if part.keyword in ("rule", "action", "phase", "everybody") and not is_alike:
                version = Version(part.quotes, tuple(part.lines))
                yield RuleChange(*key[:2], part.place, was and version, now and version)
            continue
        is_same = was.code == now.code or key[1] in told or (is_alike and not was.is_storage)
        lines = ((), ()) if is_same else _differing(was.lines, now.lines)
        quotes = _differing(was.quotes, now.quotes)
        if any(lines) or all(quotes):
            versions = Version(quotes[0], lines[0]), Version(quotes[1], lines[1])
            yield RuleChange(*key[:2], now.place, *versions)


class _Part(NamedTuple):
    keyword: str
    code: str
    lines: list[str]
    quotes: tuple[str, ...]
    place: str | None

    @property
    def is_storage(self) -> bool:
        return self.keyword in ("zone", "var")


_Parts = dict[tuple[str, str, str], _Part]


def _renamed(old: _Parts, new: _Parts) -> _Parts:
    """With the new name of each declaration that differs in nothing else."""

    def spelt(text: str, names: dict[str, str]) -> str:
        return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)

    def shapes(own: _Parts, other: _Parts) -> dict[tuple[str, str], list[tuple[str, str, str]]]:
        alone = (key for key in own if key not in other)
        return grouped(alone, lambda key: (key[0], spelt(own[key].code, {key[1]: ""})))

    gone, come = shapes(old, new), shapes(new, old)
    pairs = (zip(keys, come.get(shape, ()), strict=False) for shape, keys in gone.items())
    names = {was[1]: now[1] for each in pairs for was, now in each}
    return {
        (keyword, names.get(name, name), names.get(phase, phase)): part._replace(
            code=spelt(part.code, names), lines=[spelt(line, names) for line in part.lines]
        )
        for (keyword, name, phase), part in old.items()
    }


def _parts(outline: Outline) -> _Parts:
    """By keyword and name, and for an action its phase. A phase is taken without its actions."""
    found: _Parts = {}
    for whole in outline.rules:
        actions = whole.actions if isinstance(whole, nodes.Phase) else ()
        own = replace(whole, actions=()) if isinstance(whole, nodes.Phase) else whole
        names = {each.name for each in actions}
        for each in (own, *actions):
            quotes = [
                quote
                for quote in whole.quotes
                if next((n.name for n in quote.parts[1:2] if n.name in names), None)
                == (None if each is own else each.name)
            ]
            texts = tuple(text for quote in quotes for text, _ in quote.lines)
            place = next((quote.place for quote in quotes if quote.place), None)
            key = each.keyword, each.name, "" if each is own else whole.name
            key = (*key[:2], str(len(found))) if key in found else key
            found[key] = _Part(each.keyword, _code(each), _lines(each), texts, place)
    return found


def _code(declared: nodes.Declaration) -> str:
    """A range is the spec's bookkeeping, and the data of kinds are compared as data."""
    if isinstance(declared, nodes.Variable) and declared.keyword == "var":
        return code_text((declared.value, declared.visibility))
    if isinstance(declared, nodes.Family) and declared.keyword != "enum":
        return code_text((declared.layout, declared.size, declared.shape))
    return code_text(declared)


def _lines(declared: nodes.Declaration) -> list[str]:
    spans = {each.span.line: each.span for each in acting([declared])}
    texts = (spans[number].line_text.partition("#")[0] for number in sorted(spans))
    return [" ".join(each.split()).removesuffix(":") for each in texts]


def _differing(was: Sequence[str], now: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    edits = [n for n in SequenceMatcher(None, was, now, False).get_opcodes() if n[0] != "equal"]
    return (
        tuple(line for _, first, end, _, _ in edits for line in was[first:end]),
        tuple(line for _, _, _, first, end in edits for line in now[first:end]),
    )
