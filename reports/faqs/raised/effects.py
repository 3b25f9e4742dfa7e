"""The words of the questions about what an effect does, when it meets another or falls short."""

import re

from reports.faqs.raised import phrases
from reports.stories.words import Words
from variants.faqs.effects.uses import Deed
from variants.faqs.entries import Entry
from variants.faqs.raised.cards.equalities import SharedPoints, Standoff
from variants.faqs.raised.cards.explanations import CardText, RuleText, Situation
from variants.faqs.raised.cards.meetings import Meeting, Order, Worth
from variants.faqs.raised.cards.precedence import Precedence
from variants.faqs.raised.cards.quitting import Quit
from variants.faqs.raised.cards.shortfalls import Clamp, EmptySource, Remedy
from variants.faqs.raised.subjects import Raised

Text = tuple[str, str]


def empty_source(words: Words, entry: Entry, found: EmptySource) -> Text:
    tr, zone = words.tr, phrases.zone(words, found.zone)
    if found.deed:
        deed = phrases.deed(words, found.deed)
        question = tr("What if I {deed} and {zone} runs out?", deed=deed, zone=zone)
    else:
        question = tr("What if {zone} runs out?", zone=zone)
    answer = _remedy(words, found.remedy)
    return question, words.sentences(answer, phrases.prose(words, found.text))


def _remedy(words: Words, found: Remedy) -> str:
    tr = words.tr
    if found.way == "none":
        return tr("Draw only what is left. While it is empty, nothing is drawn.")
    other = phrases.zone(words, found.other)
    if found.way == "instead":
        return tr("The draw is made from {other} instead.", other=other)
    refill = tr(
        "When it is empty and a draw is due, shuffle {other} to replace it, and draw from that.",
        other=other,
    )
    rest = tr("If there are still too few, draw only what there is.") if found.falls_short else ""
    return words.sentences(refill, rest)


def clamp(words: Words, entry: Entry, found: Clamp) -> Text:
    tr, thing, limit = words.tr, words.name("var", found.variable), found.limit
    if ("var", found.variable) not in words.game.labels:
        thing = tr("the count of {things}", things=thing)
    if found.is_ceiling:
        return tr("Can {thing} go above {limit}?", thing=thing, limit=limit), tr(
            "No. Anything that would be gained beyond {limit} is lost.", limit=limit
        )
    return tr("Can {thing} go below {limit}?", thing=thing, limit=limit), tr(
        "No. The count stops at {limit}.", limit=limit
    )


def standoff(words: Words, entry: Entry, found: Standoff) -> Text:
    tr = words.tr
    question = tr("What if I {deed} and there is a tie?", deed=phrases.deed(words, found.deed))
    if found.counts_as == "nothing":
        return question, tr("A tie has no effect on either player.")
    if found.counts_as == "lower":
        return question, tr("A tie counts as if yours were the lower.")
    return question, tr("A tie counts as if yours were the higher.")


def shared_points(words: Words, entry: Entry, found: SharedPoints) -> Text:
    thing = words.name("zone" if found.is_zone else "var", found.measure)
    return words.tr("What if players tie on {thing}?", thing=thing), words.tr(
        "Any points that they gain or lose for it are split equally, and the remainder is ignored."
    )


def meeting(words: Words, entry: Entry, found: Meeting) -> Text:
    question = words.tr(
        "What if I {deed} and choose a player who holds {card}?",
        deed=phrases.deed(words, found.deed),
        card=phrases.card(words, found.card),
    )
    return question, phrases.prose(words, found.result)


def order(words: Words, entry: Entry, found: Order) -> Text:
    blanks = {"card": phrases.card(words, found.card), "others": phrases.sort(words, found.others)}
    return words.tr(
        "Does it matter whether {card} comes before or after {others}?", **blanks
    ), words.tr(
        "Yes. {card} must come first: it has no effect on one that is already there.",
        card=blanks["card"],
    )


def precedence(words: Words, entry: Entry, found: Precedence) -> Text:
    one, other, first, second = (
        words.name("rule", n) for n in (*found.names, found.first, found.second)
    )
    question = words.tr("Which comes first, {one} or {other}?", one=one, other=other)
    return question, words.tr(
        "When both apply, settle {first} before {second}.", first=first, second=second
    )


def quitting(words: Words, entry: Entry, found: Quit) -> Text:
    tr, action = words.tr, phrases.deed(words, Deed(found.names[0]))
    costs = (
        tr("Set {thing} to {number}.", thing=phrases.own(words, "var", name), number=value)
        for name, value in found.values
    )
    question = tr("What happens when I {action}?", action=action)
    return question, words.sentences(*costs, tr("The game then ends at once."))


def worth(words: Words, entry: Entry, found: Worth) -> Text:
    tr = words.tr
    totals = words.clauses(
        tr.plural("{count} scores {points}", "{count} score {points}", count, points=points)
        for count, points in enumerate(found.points, 1)
    )
    answer = tr("By how many you have: {totals}.", totals=totals)
    rest = tr("Any more add nothing.") if found.is_capped else ""
    question = tr("How is {card} scored?", card=phrases.card(words, found.card))
    return question, words.sentences(answer, rest)


def card_text(words: Words, entry: Entry, found: CardText) -> Text:
    names = words.joined([phrases.card(words, each) for each in found.cards])
    question = words.tr("What should I know about {cards}?", cards=names)
    return question, phrases.prose(words, found.text)


def rule_text(words: Words, entry: Entry, found: RuleText) -> Text:
    tr, (name,) = words.tr, found.names
    if found.site_kind == "action":
        question = tr("What happens when I {action}?", action=words.name("action", name))
    else:
        question = tr("How does {rule} work?", rule=words.name(found.site_kind, name))
    return question, phrases.prose(words, found.text)


def has_foreign_name(words: Words, found: Raised) -> bool:
    """Whether its question names a define, which no catalogue holds, in another language's FAQ."""
    match found:
        case Situation(shape="equal" | "above", terms=names):
            pass
        case SharedPoints(is_zone=False, names=names):
            pass
        case _:
            return False
    return not words.tr.is_english and any(words.name("var", each).isascii() for each in names)


def situation(words: Words, entry: Entry, found: Situation) -> Text:
    tr, first = words.tr, found.terms[0]
    if found.shape == "tie":
        question = tr("What if there is a tie while {phase}?", phase=words.name("phase", first))
    elif found.shape == "equal":
        one, other = (words.name("var", each) for each in found.terms)
        question = tr("What if the {one} is exactly the {other}?", one=one, other=other)
    elif found.shape == "above":
        one, other = (words.name("var", each) for each in found.terms)
        question = tr("What if the {one} is above the {other}?", one=one, other=other)
    elif one_of := re.fullmatch(r"an? (.+)", flag := words.name("var", first)):
        question = tr("What if {situation}?", situation=f"every {one_of[1]}")
    else:
        question = tr("What if “{flag}” is true of them all?", flag=flag)
    return question, phrases.prose(words, found.text)
