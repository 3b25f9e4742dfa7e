"""A change of the rules or of their data, in words."""

import re
from collections.abc import Iterator, Sequence

from reports.faqs.chapters import see
from reports.faqs.layouts import Block
from reports.languages.translator import Translator
from reports.output.documents import Json
from reports.stories.words import Words, capitalised, spaced
from rulespec import ir
from variants.faqs.ids import joined
from variants.faqs.revisions.errata import Errata
from variants.faqs.revisions.rule_changes import DataChange, Datum, RuleChange, Version

# A longer rule is named, and its lines are left to the JSON.
_MOST_LINES = 6


def players_line(words: Words, errata: Errata) -> Iterator[str]:
    def counts(found: range) -> str:
        return "–".join(map(str, dict.fromkeys([found[0], found[-1]])))  # noqa: RUF001

    was, now = (n.spec.player_counts(n.game.configuration) for n in (errata.old, errata.new))
    if was != now:
        name = words.tr("Number of players")
        yield words.tr("{name}: was {was}, now {now}.", name=name, was=counts(was), now=counts(now))


def data_lines(old: Words, new: Words, changes: Sequence[DataChange]) -> Iterator[str]:
    tr = new.tr
    for each in changes:
        name = capitalised(_datum_name(new if each.now else old, each.datum))
        if each.players:
            counts = new.listed(map(str, each.players))
            name = tr("{thing}, with {counts} players", thing=name, counts=counts)
        if each.was and each.now:
            was, now = old.shown(each.was), new.shown(each.now)
            if each.datum.attribute == "copies":
                yield tr(
                    "{name}: there were {was}, and now there are {now}.",
                    name=name,
                    was=was,
                    now=now,
                )
            else:
                yield tr("{name}: was {was}, now {now}.", name=name, was=was, now=now)
        elif each.now:
            count = each.now.values[0]
            yield tr.plural(
                "{name} is new: {count} copy.", "{name} is new: {count} copies.", count, name=name
            )
        else:
            yield tr("{name} is no longer in the game.", name=name)


def _datum_name(words: Words, datum: Datum) -> str:
    tr, game = words.tr, words.game
    if datum.kind == "kind":
        families = [each.family for each in game.supplies] + [each.family for each in game.boards]
        named = (n for n in families if n.name == datum.family and datum.name in n.numbers)
        family = next(named, ir.Family(datum.family, (datum.name,)))
        name = words.value(family, family.numbers[datum.name])
    else:
        name = words.name(datum.kind, datum.name)
    if datum.kind == "var":
        return tr("{thing} at the start", thing=name)
    if datum.kind == "zone":
        return tr("The most that {zone} holds", zone=name)
    if datum.attribute in ("", "copies"):
        return name
    which = spaced(datum.attribute)
    which = tr.lookup(which, "attribute") if tr.has(which, "attribute") else which
    return tr("{thing} ({which})", thing=name, which=which)


def rule_block(old: Words, new: Words, change: RuleChange) -> Block:
    tr, words, keyword = new.tr, new if change.now else old, change.keyword
    if keyword in ("ranking", "everybody", "side"):
        heading = tr("Ending and winning")
    else:
        is_labelled = (keyword, change.name) in words.game.labels
        owner = "" if is_labelled else _piece(words, change.name.rpartition(".")[0])
        heading = capitalised(owner or words.name(keyword, change.name))
    was, now = (
        _version(own, each, by_quotes=_is_quoted(change))
        for own, each in ((old, change.was), (new, change.now))
    )
    if not (change.was and change.now):
        told = tr("This rule is new.") if change.now else tr("This rule no longer applies.")
    elif not (change.was.lines or change.now.lines):
        told = tr("The wording has changed.")
    elif not _is_quoted(change) and (told := _swaps(old, new, change.was, change.now)):
        was = now = ""
    else:
        told = "" if was and now else tr("This rule has changed.")
    both = was_and_now(tr, was, now)
    if change.was and change.now and not (was and now):
        both = [(tr("Taken out of it"), was), (tr("Added to it"), now)]
    note = see(words, change.place) if change.place else ""
    facts = [each for each in both if each[1]]
    return Block(
        joined("errata", keyword, change.name), heading, [told] * bool(told), facts, note=note
    )


def _piece(words: Words, name: str) -> str:
    families = (each.family for each in words.game.supplies if name in each.family.numbers)
    return next((words.value(each, each.numbers[name]) for each in families), "")


def _swaps(old: Words, new: Words, was: Version, now: Version) -> str:
    """Empty unless the lines differ only in a number or a piece that stands once in them."""
    before, after = (re.findall(r"\w+|\S", " ".join(each.lines)) for each in (was, now))
    if len(before) != len(after):
        return ""
    told = []
    for one, other in (pair for pair in zip(before, after, strict=True) if pair[0] != pair[1]):
        first, second = (n if n.isdigit() else _piece(w, n) for n, w in ((one, old), (other, new)))
        if not (first and second) or before.count(one) > 1:
            return ""
        told.append(new.tr("Where this rule had {was}, it now has {now}.", was=first, now=second))
    return new.sentences(*told)


def was_and_now(tr: Translator, was: str, now: str) -> list[tuple[str, str]]:
    return [
        (tr.used("as a label in errata", "Was"), was),
        (tr.used("as a label in errata", "Now"), now),
    ]


def _is_quoted(change: RuleChange) -> bool:
    return any(each and each.quotes for each in (change.was, change.now))


def _version(words: Words, version: Version | None, *, by_quotes: bool) -> str:
    if version is None:
        return ""
    if by_quotes:
        return words.sentences(*(words.sentence(words.text(each)) for each in version.quotes))
    more = ["…"] * (len(version.lines) > _MOST_LINES)
    return "; ".join([*version.lines[:_MOST_LINES], *more])


def data_json(change: DataChange) -> Json:
    was, now = (
        each and (each.text if each.family.labels else each.values[0])
        for each in (change.was, change.now)
    )
    datum = {key: text or None for key, text in change.datum._asdict().items()}
    return {**datum, "was": was, "now": now, "players": list(change.players) or None}


def rule_json(change: RuleChange) -> Json:
    was, now = (each and each._asdict() for each in (change.was, change.now))
    return {"kind": change.keyword, "name": change.name, "was": was, "now": now}
