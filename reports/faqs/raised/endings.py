"""The words for how the game ends, who wins, and ties."""

import re

from reports.faqs.raised import nouns
from reports.stories.words import Words, spaced
from rulespec import ir
from rulespec.provenance import Notes
from variants.faqs.entries import Entry
from variants.faqs.raised.game.conditions import Amount, Condition, OneIsLeft, Reaches
from variants.faqs.raised.game.endings import Endings, Told, Way
from variants.faqs.raised.game.winners import Loss, Measure, Ties, Winner

# A key's label compares two players, and the winner is compared with all.
_SUPERLATIVES = {
    "more": "the most",
    "fewer": "the fewest",
    "less": "the least",
    "the higher": "the highest",
    "the lower": "the lowest",
    "較": "最",
}


def _place(words: Words, amount: Amount, whose: nouns.Whose = "any") -> str:
    if None in amount.at:
        return nouns.thing(words, amount.storage, whose)
    return nouns.instance(words, amount.storage, [n for n in amount.at if n is not None])


def _attribute(words: Words, amount: Amount) -> str:
    return words.tr.lookup(spaced(amount.attribute), "attribute")


def _bounded(words: Words, test: Reaches, amount: str) -> str:
    if test.sense == "exactly":
        return amount
    if test.sense == "at_least":
        return words.tr("at least {amount}", amount=amount)
    return words.tr("at most {amount}", amount=amount)


def _condition(words: Words, test: Condition) -> str:
    tr = words.tr
    if isinstance(test, OneIsLeft):
        return tr("all players but one are {flag}", flag=words.name("var", test.flag.name))
    amount, zone = test.amount, test.amount.storage
    place = _place(words, amount, test.whose)
    if amount.is_any and zone.indices[0].family != words.game.seats:
        # No catalogue holds the name of a type.
        which = spaced(zone.indices[0].family.name).lower() if tr.is_english else ""
        place = f"{place} of any one {which}" if which else tr("any one of {thing}", thing=place)
    if amount.attribute:
        place = tr("the total {value} in {zone}", value=_attribute(words, amount), zone=place)
    if amount.attribute or not isinstance(zone, ir.Zone):
        count, number = 1 + nouns.is_plural(place), test.number
        if test.sense == "at_most" or (test.sense == "exactly" and number <= 0):
            return tr.plural(
                "{thing} is down to {number}",
                "{thing} are down to {number}",
                count,
                thing=place,
                number=number,
            )
        if test.sense == "exactly" and isinstance(zone, ir.Variable) and number < zone.type.high:
            return tr.plural(
                "{thing} is exactly {number}",
                "{thing} are exactly {number}",
                count,
                thing=place,
                number=number,
            )
        return tr.plural(
            "{thing} has reached {number}",
            "{thing} have reached {number}",
            count,
            thing=place,
            number=number,
        )
    family = zone.supply.family
    if test.number == 0 and amount.kind is None:
        count = 1 + nouns.is_plural(place)
        return tr.plural("{zone} is empty", "{zone} are all gone", count, zone=place)
    if test.number == 0 and amount.kind is not None:
        kind = words.value(family, amount.kind)
        return tr("no {piece} is left in {zone}", piece=kind, zone=place)
    pieces = nouns.some(words, family, test.number)
    if amount.kind is not None:
        pieces = nouns.of_kinds(
            words, family, [test.number * (n == amount.kind) for n in range(zone.kinds)]
        )
    # One piece of a kind may go by its name alone, and "at least" needs a number.
    is_bare = test.sense == "at_least" and str(test.number) not in pieces
    return tr.plural(
        "there is {pieces} in {zone}",
        "there are {pieces} in {zone}",
        test.number,
        pieces=pieces if is_bare else _bounded(words, test, pieces),
        zone=place,
    )


def _tests(words: Words, tests: Told) -> str:
    def joined(parts: list[str], *, any_one: bool) -> str:
        first, *rest = parts
        for each in rest:
            if any_one:
                first = words.tr("{test}, or if {other}", test=first, other=each)
            else:
                first = words.tr("{test} and {other}", test=first, other=each)
        return first

    each = ([_condition(words, part) for part in parts] for parts in tests)
    return joined([joined(parts, any_one=False) for parts in each], any_one=True)


def _checked_at(words: Words, step: tuple[str, str]) -> str:
    tr, name = words.tr, words.name(*step)
    if tr.is_english and step not in words.game.labels:
        if found := re.fullmatch(r"(?:new|next) (\w+[^s])", name):
            return tr("This is checked only before each new {stage}.", stage=found[1])
        if found := re.fullmatch(
            r"end (?:of )?(?!game)(\w+[^s])|(?!game)(\w+[^s]) (?:end|over)", name
        ):
            return tr(
                "This is checked only at the end of each {stage}.", stage=found[1] or found[2]
            )
    return tr("This is checked only at the step “{phase}”.", phase=name)


def _way(words: Words, way: Way) -> str:
    tr = words.tr
    if way.sentence:
        return words.sentence(words.text(way.sentence))
    if way.last_round:
        return tr("The game ends after round {number}.", number=way.last_round)
    actions = nouns.actions(words, way.actions) if way.actions else ""
    mover = tr("Whoever made that move wins.") if way.mover_wins else ""
    winner = "" if way.winner is None else words.seat(way.winner)
    if not way.tests:
        won = words.sentence(tr("Then {player} wins.", player=winner)) if winner else mover
        return words.sentences(
            tr("The game ends when a player chooses to {action}.", action=actions), won
        )
    tests = _tests(words, way.tests)
    if actions and not winner:
        what = tr(
            "After a player chooses to {action}, the game ends if {test}.",
            action=actions,
            test=tests,
        )
        return words.sentences(what, mover)
    if winner:
        what = words.sentence(tr("{player} wins if {test}.", player=winner, test=tests))
    else:
        what = tr("The game ends if {test}.", test=tests)
    if actions:
        when = tr("This is checked only when a player chooses to {action}.", action=actions)
    elif way.step:
        when = _checked_at(words, way.step)
    else:
        when = tr("This is checked once a move has been carried out.") if way.after_moves else ""
    return words.sentences(what, when, mover)


def endings(words: Words, entry: Entry, subject: Endings) -> tuple[str, str]:
    tr = words.tr
    answer = words.sentences(*(_way(words, each) for each in subject.ways))
    return tr("How does each side win?") if subject.names_winners else tr(
        "When does the game end?"
    ), answer


def _measure(words: Words, key: Measure) -> str:
    """To fit "the player with ... wins"."""
    tr, amount = words.tr, key.amount
    if key.lacks:
        return tr("no “{flag}” mark", flag=words.name("var", key.lacks.name))
    if amount is None:
        name = spaced(key.name)
        return _counted(words, key, words.text(name), name) if name else words.key(key.number)
    zone, place = amount.storage, _place(words, amount, "their")
    if amount.attribute:
        value = _attribute(words, amount)
        if key.is_lowest:
            return tr("the lower total {value} in {zone}", value=value, zone=place)
        return tr("the higher total {value} in {zone}", value=value, zone=place)
    if isinstance(zone, ir.Zone):
        family = zone.supply.family
        pieces = nouns.plural(words, family)
        if amount.kind is not None:
            pieces = words.value(family, amount.kind, 2)
            if pieces == words.value(family, amount.kind):
                pieces = tr("{kind} {pieces}", kind=pieces, pieces=nouns.plural(words, family))
        if key.is_lowest:
            return tr("fewer {pieces} in {zone}", pieces=pieces, zone=place)
        return tr("more {pieces} in {zone}", pieces=pieces, zone=place)
    name = re.sub(r"^(a player's|the) ", "", words.name("var", zone.name))
    return _counted(words, key, name, spaced(zone.name))


def _counted(words: Words, key: Measure, name: str, written: str) -> str:
    tr = words.tr
    if nouns.is_plural(written):
        return (
            tr("fewer {things}", things=name) if key.is_lowest else tr("more {things}", things=name)
        )
    if tr.is_english and not name.endswith(("score", "total")):
        name += " total"
    return (
        tr("the lower {value}", value=name)
        if key.is_lowest
        else tr("the higher {value}", value=name)
    )


def _most(words: Words, key: Measure) -> str:
    pattern = "|".join(rf"^{each}\b" if each.isascii() else each for each in _SUPERLATIVES)
    return re.sub(pattern, lambda found: _SUPERLATIVES[found[0]], _measure(words, key))


def winner(words: Words, entry: Entry, subject: Winner) -> tuple[str, str]:
    tr, sides = words.tr, entry.game.sides
    if subject.sentence:
        answer = words.sentence(words.text(subject.sentence))
    elif sides and subject.sides:
        one, other = (words.value(sides.of.family, each) for each in subject.sides)
        answer = tr(
            "The side “{one}” wins if {test}. Otherwise the side “{other}” wins.",
            one=one,
            other=other,
            test=_tests(words, subject.tests),
        )
    elif (flag := subject.keys[0].lacks) and len(subject.keys) > 1:
        answer = tr(
            "Of the players who are not {flag}, the one with {key} wins.",
            flag=words.name("var", flag.name),
            key=_most(words, subject.keys[1]),
        )
    elif flag:
        answer = tr("Whoever is not {flag} wins.", flag=words.name("var", flag.name))
    else:
        answer = tr("The player with {key} wins.", key=_most(words, subject.keys[0]))
    if sides and subject.keys:
        answer = words.sentences(answer, tr("So does everybody on their side."))
    if entry.game.winner and not subject.sentence:
        answer = words.sentences(answer, _unless_outright(words))
    return tr("Who wins?"), answer


def _unless_outright(words: Words) -> str:
    return words.tr("This applies only if nobody has already won outright.")


def ties(words: Words, entry: Entry, subject: Ties) -> tuple[str, str]:
    tr = words.tr
    question = tr("Who wins if the leaders finish level?")
    if subject.sentence:
        return question, words.sentence(words.text(subject.sentence))
    keys = [_measure(words, each) for each in subject.keys]
    lines = [tr("Of the tied players, the one with {key} wins.", key=each) for each in keys[:1]]
    lines += (tr("If they are still tied, the one with {key} wins.", key=each) for each in keys[1:])
    if not keys:
        lines.append(tr("The tied players share the win."))
    else:
        lines.append(tr("If that is level too, they share the win."))
    if entry.game.sides:
        lines.append(tr("A player who wins does so with their whole side."))
    if entry.game.winner:
        lines.append(_unless_outright(words))
    return question, words.sentences(*lines)


def loss(words: Words, entry: Entry, subject: Loss) -> tuple[str, str]:
    tr = words.tr
    if subject.answer:
        answer = words.answer(Notes(answer=subject.answer))
    elif subject.tests:
        answer = tr(
            "Yes. If {test} when the game ends, nobody wins, whatever the scores.",
            test=_tests(words, subject.tests),
        )
    else:
        told = words.sentence(words.text(subject.sentence))
        answer = words.sentences(
            tr("Yes. A game can end with no winner, whatever the scores."), told
        )
    return tr("Can everybody lose?"), answer
