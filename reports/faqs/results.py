"""An answer from the rules, where the spec gives none that is true."""

import re

from reports.faqs.raised import phrases
from reports.languages.translator import fill
from reports.stories.words import Words, spaced
from rulespec import ir
from variants.faqs.entries import Entry
from variants.faqs.results import Act, Value

_MOST_VALUES = 3


def values_text(words: Words, entry: Entry) -> str:
    """Player 1 is "you" where the question says "I"."""
    assert isinstance(entry.subject, ir.Case)
    is_asker = bool(re.search(r"\b(I|[Mm]y)\b|我", entry.subject.question))
    seats = {n for each in entry.values for n in each.at if n.family == words.game.seats}
    is_own = is_asker and [each.values for each in seats] == [(0,)]
    lines = (_value(words, each, is_own=is_own) for each in entry.values[:_MOST_VALUES])
    return words.sentences(*map(words.sentence, lines))


def asks_for_value(case: ir.Case) -> bool:
    """Whether a number can answer it, as it cannot a question of yes or no."""
    return bool(re.search(r"\b(what|how many|how much)\b[^.?]*\?$|多少|幾", case.question, re.I))


def _value(words: Words, value: Value, *, is_own: bool) -> str:
    tr, kind = words.tr, "zone" if value.kind == "zone" else "var"
    # The ranking's first key is lowered to a define of this name.
    if value.name == "key 1" and value.at:
        if is_own:
            return tr("you score {number}", number=value.number)
        return tr("{player} scores {number}", player=words.shown(value.at[0]), number=value.number)
    # No catalogue holds the name of a define.
    if value.kind == "define" and not (tr.is_english or tr.has(spaced(value.name), kind)):
        if is_own or not value.at:
            return tr("it comes to {number}", number=value.number)
        whose = words.listed(map(words.shown, value.at))
        return tr("for {whom}, it comes to {number}", whom=whose, number=value.number)
    thing = _thing(words, kind, value, is_own=is_own)
    if value.kind == "zone":
        return tr("{zone} then holds {number}", zone=thing, number=value.number)
    if spaced(value.name).endswith("s"):
        return tr("{things} come to {number}", things=thing, number=value.number)
    return tr("{thing} comes to {number}", thing=thing, number=value.number)


def _thing(words: Words, kind: str, value: Value, *, is_own: bool) -> str:
    tr, at = words.tr, [words.shown(each) for each in value.at]
    is_players = [each.family for each in value.at] == [words.game.seats]
    if is_players and is_own:
        return phrases.own(words, kind, value.name)
    if template := words.template(kind, value.name):
        return fill(template, {str(n): each for n, each in enumerate(at, 1)})
    name = words.name(kind, value.name)
    if is_players:
        return tr("{player}'s {thing}", player=at[0], thing=name)
    name = name if (kind, value.name) in words.game.labels else tr("the {zone}", zone=name)
    return tr("{thing} ({which})", thing=name, which=words.listed(at)) if at else name


def acts_text(words: Words, entry: Entry) -> str:
    return words.sentences(*(_act(words, each) for each in entry.acts))


def _act(words: Words, act: Act) -> str:
    zones = [phrases.zone(words, each) for each in act.zones]
    if act.kind == "draw":
        return words.tr("The draw is made from {zone}.", zone=zones[0])
    if act.kind == "move_all":
        return words.tr("Everything in {zone} goes to {other}.", zone=zones[0], other=zones[1])
    return words.tr("The game ends.")
