"""The words for what a player may look at, count, or lie about."""

from reports.faqs.raised import nouns
from reports.faqs.raised.phrases import any_card, either
from reports.stories.words import Words
from variants.faqs.entries import Entry
from variants.faqs.raised.game.claims import MayLie, NumberIsOpen, Truthful
from variants.faqs.raised.game.looking import (
    Countable,
    FaceDown,
    Held,
    Occasions,
    OpenPiles,
    OwnUnseen,
    UnseenPiles,
)


def _looks(words: Words, found: Occasions) -> list[str]:
    tr, lines = words.tr, []
    if found.kinds:
        lines.append(
            tr("The {kinds} can give a player a look.", kinds=any_card(words, found.kinds))
        )
    if found.actions:
        actions = nouns.actions(words, found.actions)
        if found.more or found.kinds:
            lines.append(tr("You can get a look if you {action}.", action=actions))
        else:
            lines.append(tr("You can get a look only if you {action}.", action=actions))
    return lines


def held(words: Words, entry: Entry, subject: Held) -> tuple[str, str]:
    tr = words.tr
    first, *rest = subject.things
    question = tr("May I look at {things}?", things=nouns.thing(words, first, "another"))
    lines = [tr("No. Only the owner may look.")]
    if rest:
        others = words.joined([nouns.thing(words, each) for each in rest])
        lines.append(tr("The same goes for {things}.", things=others))
    if subject.can_be_shown:
        lines.append(tr("Others see only what a rule or an effect shows them."))
    return question, words.sentences(*lines, *_looks(words, subject.look._replace(more=True)))


def own_unseen(words: Words, entry: Entry, subject: OwnUnseen) -> tuple[str, str]:
    return (
        words.tr("May I look at {things}?", things=nouns.thing(words, subject.zone, "my")),
        words.tr("No. Only the other players may look."),
    )


def face_down(words: Words, entry: Entry, subject: FaceDown) -> tuple[str, str]:
    tr, shown = words.tr, subject.shown
    if subject.look == Occasions() == shown:
        lines = [
            tr("No. What goes there is never shown, so only the player who put it there knows.")
        ]
    elif subject.look == Occasions():
        lines = [tr("No, not until it is shown.")]
    else:
        lines = [tr("No, not whenever you like."), *_looks(words, subject.look)]
    if shown.actions:
        action = nouns.actions(words, shown.actions)
        lines.append(
            tr("Everybody sees what is turned up when a player chooses to {action}.", action=action)
        )
    if subject.moved.actions:
        action = nouns.actions(words, subject.moved.actions)
        lines.append(tr("If you {action}, nobody gets to see it, not even you.", action=action))
    question = tr("May I look at {things}?", things=nouns.thing(words, subject.zone, "another"))
    return question, words.sentences(*lines)


def open_piles(words: Words, entry: Entry, subject: OpenPiles) -> tuple[str, str]:
    zones = either(words, [nouns.thing(words, each, "another") for each in subject.zones])
    return (
        words.tr("May I look through {things}?", things=zones),
        words.tr("Yes, anybody may look at any time."),
    )


def unseen_piles(words: Words, entry: Entry, subject: UnseenPiles) -> tuple[str, str]:
    zones = either(words, [nouns.thing(words, each) for each in subject.zones])
    return (
        words.tr("May I look at {things}?", things=zones),
        words.tr("No, nobody may look."),
    )


def countable(words: Words, entry: Entry, subject: Countable) -> tuple[str, str]:
    zones = either(words, [nouns.thing(words, each, "another") for each in subject.zones])
    pieces = nouns.plural(words, subject.zones[0].supply.family)
    return (
        words.tr("May I count the {pieces} in {things}?", pieces=pieces, things=zones),
        words.tr("Yes. Everybody may know how many there are, though not what they are."),
    )


def may_lie(words: Words, entry: Entry, subject: MayLie) -> tuple[str, str]:
    tr = words.tr
    secret = nouns.thing(words, subject.secret, "your")
    lines = [tr("Yes. What you name need not match {things}.", things=secret)]
    if subject.limits:
        lines.append(tr("But {limits}.", limits=tr("; ").join(map(words.text, subject.limits))))
    action = nouns.actions(words, [subject.action])
    return tr("May I lie about what I name when I {action}?", action=action), words.sentences(
        *lines
    )


def number_is_open(words: Words, entry: Entry, subject: NumberIsOpen) -> tuple[str, str]:
    tr, pieces = words.tr, nouns.plural(words, subject.zone.supply.family)
    action = nouns.actions(words, [subject.action])
    return (
        tr("May I lie about the number of {pieces} when I {action}?", pieces=pieces, action=action),
        tr("No. Everybody sees how many there are, though not what they are."),
    )


def truthful(words: Words, entry: Entry, subject: Truthful) -> tuple[str, str]:
    whose: nouns.Whose = "my" if subject.thing.visibility == "private" else "another"
    thing = nouns.thing(words, subject.thing, whose)
    tr, found = words.tr, subject.occasions
    if found.kinds:
        cards = any_card(words, found.kinds)
        question = tr("May I lie about {things} when {cards} is used?", things=thing, cards=cards)
    else:
        question = tr(
            "May I lie about {things} when a player chooses to {action}?",
            things=thing,
            action=nouns.actions(words, found.actions),
        )
    return question, tr("No. You must tell the truth.")
