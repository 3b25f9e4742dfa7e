"""The words of the questions about what may be chosen, and what stops a move."""

from reports.faqs.raised import phrases
from reports.stories.words import Words
from variants.faqs.entries import Entry
from variants.faqs.raised.cards.blocks import Block, Defence, Exemption
from variants.faqs.raised.cards.restrictions import Eligible, Excluded, HowMany, Limit, Reason
from variants.faqs.raised.cards.targets import NoTarget, Oneself

Text = tuple[str, str]


def block(words: Words, entry: Entry, found: Block) -> Text:
    tr, card = words.tr, phrases.card(words, found.card)
    stopped = phrases.deeds(words, found.stopped)
    if found.reach == "own":
        return _own_block(words, found, card, stopped)
    if found.reach == "player":
        question = tr("What does {card} protect a player from?", card=card)
        answer = tr(
            "While {card} protects another player, you may not choose them when you {deeds}.",
            card=card,
            deeds=stopped,
        )
    else:
        question = tr("What does {card} prevent?", card=card)
        answer = tr(
            "While {card} is in {zone}, you may not choose that target when you {deeds}.",
            card=card,
            zone=phrases.zone(words, found.zone),
            deeds=stopped,
        )
    lines = [answer]
    if found.itself:
        deeds = phrases.deeds(words, found.itself)
        lines.append(
            tr("You may still take {card} itself when you {deeds}.", card=card, deeds=deeds)
        )
    if found.spared:
        deeds = phrases.deeds(words, found.spared)
        lines.append(tr("It does not stop you when you {deeds}.", deeds=deeds))
    return question, words.sentences(*lines)


def _own_block(words: Words, found: Block, card: str, deeds: str) -> Text:
    tr = words.tr
    if next(each for each in words.game.zones if each.name == found.zone).visibility == "private":
        question = tr("May I {deeds} while I hold {card}?", deeds=deeds, card=card)
        answer = tr("No, not while you hold {card}.", card=card)
    else:
        question = tr("Does {card} restrict what I may do?", card=card)
        answer = tr(
            "Yes. While {card} is in {zone}, you may not {deeds}.",
            card=card,
            zone=phrases.own(words, "zone", found.zone),
            deeds=deeds,
        )
    return question, words.sentences(answer, words.sentence(words.text(found.reason)))


def defence(words: Words, entry: Entry, found: Defence) -> Text:
    tr, card = words.tr, phrases.card(words, found.card)
    return tr(
        "Does {card} help me against {attack}?", card=card, attack=phrases.card(words, found.attack)
    ), tr(
        "Yes. If you hold {card}, you may {action}, and then you need not {others}.",
        card=card,
        action=phrases.deed(words, found.action),
        others=phrases.deeds(words, found.others),
    )


def exemption(words: Words, entry: Entry, found: Exemption) -> Text:
    tr, card = words.tr, phrases.card(words, found.card)
    question = tr(
        "Does the restriction “{reason}” ever apply to {card}?",
        reason=words.text(found.reason),
        card=card,
    )
    if not found.zone:
        return question, tr("No, {card} is exempt from it.", card=card)
    return question, tr(
        "No, {card} is exempt from it. And while {card} is in {zone}, so is everything else that"
        " you play.",
        card=card,
        zone=phrases.own(words, "zone", found.zone),
    )


def oneself(words: Words, entry: Entry, found: Oneself) -> Text:
    tr = words.tr
    question = tr("May I choose myself when I {deeds}?", deeds=phrases.deeds(words, found.deeds))
    if not found.is_allowed:
        return question, tr("No, you must choose another player.")
    if not found.shield:
        return question, tr("Yes, you may choose yourself.")
    return question, tr(
        "Yes. If {card} protects every other player, you must choose yourself.",
        card=phrases.card(words, found.shield),
    )


def no_target(words: Words, entry: Entry, found: NoTarget) -> Text:
    tr, deeds = words.tr, phrases.deeds(words, found.deeds)
    if found.shield:
        card = phrases.card(words, found.shield)
        question = tr(
            "What if I {deeds} when {card} protects every other player?", deeds=deeds, card=card
        )
    elif found.wants_player:
        question = tr("What if I {deeds} and there is no player whom I may choose?", deeds=deeds)
    else:
        question = tr("What if I {deeds} and there is nothing that I may choose?", deeds=deeds)
    if found.is_whole:
        return question, tr("It is still played, but it has no effect.")
    return question, tr("That choice is skipped, and the rest of the effect still happens.")


def excluded(words: Words, entry: Entry, found: Excluded) -> Text:
    tr = words.tr
    blanks = {
        "cards": phrases.any_card(words, found.cards),
        "deed": phrases.deed(words, found.deed),
    }
    if found.is_named:
        question = tr("May I name {cards} when I {deed}?", **blanks)
        return question, tr("No, you must name something else.")
    question = tr("May I choose {cards} when I {deed}?", **blanks)
    return question, tr("No, you must choose something else.")


def eligible(words: Words, entry: Entry, found: Eligible) -> Text:
    tr = words.tr
    question = tr("What may I choose when I {deed}?", deed=phrases.deed(words, found.deed))
    only = phrases.sort(words, found.only)
    if not (found.more and found.key):
        return question, tr("Only {sort}.", sort=only)
    return question, tr(
        "Normally only {sort}. While {card} is in {zone}, you may also choose {more}.",
        sort=only,
        card=phrases.card(words, found.key),
        zone=phrases.own(words, "zone", found.zone),
        more=phrases.sort(words, found.more),
    )


def how_many(words: Words, entry: Entry, found: HowMany) -> Text:
    tr, fewest, most = words.tr, found.fewest, found.most
    if most is None and fewest:
        answer = tr("At least {fewest}.", fewest=fewest)
    elif most is None:
        answer = tr("As many as you like, or none at all.")
    elif most == fewest:
        answer = tr("Exactly {most}.", most=most)
    elif fewest:
        answer = tr("At least {fewest}, and at most {most}.", fewest=fewest, most=most)
    else:
        answer = tr("Up to {most}, or none at all.", most=most)
    question = tr("How many may I choose when I {deed}?", deed=phrases.deed(words, found.deed))
    return question, words.sentences(answer, words.sentence(words.text(found.reason)))


def limit(words: Words, entry: Entry, found: Limit) -> Text:
    tr, deeds = words.tr, phrases.deeds(words, found.deeds)
    reasons = [_reason(words, each) for each in found.reasons]
    if found.cause:
        card = phrases.card(words, found.cause)
        question = tr("What restrictions apply when {card} has me {deeds}?", card=card, deeds=deeds)
        return question, words.sentences(*reasons)
    if all(each.mood == "state" or each.while_in for each in found.reasons):
        question = tr("May I always {deeds}?", deeds=deeds)
        return question, tr("No. {reasons}", reasons=words.sentences(*reasons))
    return tr("What restrictions apply when I {deeds}?", deeds=deeds), words.sentences(*reasons)


def _reason(words: Words, reason: Reason) -> str:
    text = words.text(reason.text)
    if reason.while_in:
        zone = phrases.zone(words, reason.while_in)
        return words.tr("Until {zone} is empty, {reason}.", zone=zone, reason=text)
    if reason.mood == "state":
        return words.tr("You may not do so if {reason}.", reason=text)
    return words.sentence(text)
