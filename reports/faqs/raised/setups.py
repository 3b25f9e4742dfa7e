"""The words for the set-up, and for the variants that one may set up instead."""

import re

from reports.faqs.raised import nouns
from reports.faqs.raised.phrases import either
from reports.stories.words import Words
from rulespec import ir
from variants.faqs.entries import Entry
from variants.faqs.raised.game.conditions import is_by_seat
from variants.faqs.raised.game.options import Variant
from variants.faqs.raised.game.setups import Given, Quantity, SetUp

_SHORTEST_ACCOUNT = 48

Quantities = tuple[tuple[Quantity, tuple[int, ...]], ...]


def set_up(words: Words, entry: Entry, subject: SetUp) -> tuple[str, str]:
    tr = words.tr
    if subject.sentences:
        told = (words.sentence(words.text(each)) for each in subject.sentences)
        return tr("How do we set up?"), words.sentences(*told)
    lines = [_share(words, given, each, subject.counts) for given, each in subject.shares]
    if subject.starter == "random":
        lines.append(tr("Choose the first player at random."))
    elif subject.starter is not None:
        lines.append(tr("{player} chooses first.", player=words.seat(subject.starter)))
    answer = words.sentences(*map(words.sentence, lines))
    if any(counts != subject.counts for _, each in subject.shares for _, counts in each):
        return tr("What do we start with, for each number of players?"), answer
    return tr("What do we start with?"), answer


def _share(words: Words, given: Given, quantities: Quantities, counts: tuple[int, ...]) -> str:
    tr, game = words.tr, words.game
    stored = next((each for each in game.storages if each.name == given.name), None)
    supplies = {each.family.name: each.family for each in game.supplies}
    family = stored.supply.family if isinstance(stored, ir.Zone) else supplies.get(given.name)

    def told(quantity: Quantity, own: tuple[int, ...]) -> str:
        if family is None:
            text = str(quantity)
        elif isinstance(quantity, int):
            text = nouns.some(words, family, quantity)
        else:
            text = nouns.of_kinds(words, family, quantity)
        if own == counts:
            return text
        if len(quantities) == 1:
            return tr(
                "{amount} (only with {players})", amount=text, players=nouns.seats(words, own)
            )
        return tr("{amount} (with {players})", amount=text, players=nouns.seats(words, own))

    amounts = [told(*each) for each in quantities]
    if given.how == "supply" or stored is None:
        return tr("Play with {pieces}.", pieces=tr("; ").join(amounts))
    pieces = either(words, amounts)
    place = nouns.thing(words, stored, "each")
    if given.at is not None:
        place = nouns.instance(words, stored, given.at)
    elif stored.indices and not is_by_seat(game, stored):
        place = tr("each {thing}", thing=re.sub("^(the|an?) ", "", place))
    if given.how == "set":
        return tr("Set {counter} to {number}.", counter=place, number=pieces)
    if given.how == "placed":
        return tr("Put {pieces} in {zone}.", pieces=pieces, zone=place)
    if stored.visibility == "public":
        return tr("Deal {pieces} face up as {zone}.", pieces=pieces, zone=place)
    if stored.visibility == "hidden" and not is_by_seat(game, stored):
        return tr("Deal {pieces} into {zone}, unseen.", pieces=pieces, zone=place)
    if stored.name == "hand" and given.at is None and is_by_seat(game, stored):
        return tr("Deal {pieces} to each player.", pieces=pieces)
    return tr("Deal {pieces} as {zone}.", pieces=pieces, zone=place)


def variant(words: Words, entry: Entry, subject: Variant) -> tuple[str, str]:
    tr = words.tr
    answer = {
        "rulebook": tr("Yes, if everybody agrees. It is an optional rule in the rulebook."),
        "designer": tr("Yes, if everybody agrees. It is a variant that the designer accepts."),
        "house": tr("Yes, if everybody agrees, but it is a house rule and not an official one."),
        None: tr("Yes, if everybody agrees. It is not part of the standard game."),
    }[subject.notes.authority]
    # A sentence of a few words only remarks on the variant.
    if len((subject.notes.source or "").encode()) >= _SHORTEST_ACCOUNT:
        answer = words.sentences(answer, words.sentence(words.text(subject.notes.source)))
    return tr("May we play the variant “{variant}”?", variant=words.text(subject.text)), answer
