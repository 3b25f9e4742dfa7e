"""The words for passing, declining, and the start of a later round."""

from reports.faqs.raised import nouns
from reports.faqs.raised.phrases import any_card
from reports.stories.words import Words
from variants.faqs.entries import Entry
from variants.faqs.raised.game.passing import Compulsory, MayDecline, MustMove, NewRound, PassedOut


def must_move(words: Words, entry: Entry, subject: MustMove) -> tuple[str, str]:
    tr = words.tr
    return tr("May I pass?"), tr("No. When it is your turn, you must make a move if you can.")


def passed_out(words: Words, entry: Entry, subject: PassedOut) -> tuple[str, str]:
    tr = words.tr
    answer = {
        "next_round": tr("No. Your turns are skipped until the next round."),
        "end": tr("No. Your turns are skipped for the rest of the game."),
        "later": tr("No. Your turns are skipped until this stage of play is over."),
    }[subject.until]
    action = nouns.actions(words, [subject.action])
    return tr("If I {action}, may I come back in later?", action=action), answer


def may_decline(words: Words, entry: Entry, subject: MayDecline) -> tuple[str, str]:
    tr = words.tr
    answer = tr("No. It is your choice, and you may always decline.")
    if subject.instead:
        answer = tr(
            "No. You may always choose to {action}.", action=nouns.actions(words, [subject.instead])
        )
    return tr(
        "Must I {action} when I have the chance?", action=nouns.actions(words, subject.actions)
    ), answer


def compulsory(words: Words, entry: Entry, subject: Compulsory) -> tuple[str, str]:
    tr = words.tr
    if subject.cards:
        kinds = any_card(words, subject.cards)
        return (
            tr("May I decline the choice that comes with the {kinds}?", kinds=kinds),
            tr("No. If there is a legal choice, you must make one, even if it hurts you."),
        )
    return (
        tr(
            "When a rule tells me to {action}, may I decline?",
            action=nouns.actions(words, subject.actions),
        ),
        tr("No. You must do it if you can."),
    )


def new_round(words: Words, entry: Entry, subject: NewRound) -> tuple[str, str]:
    tr = words.tr
    lines = [
        words.sentence(words.text(subject.sentence))
        or tr("The player whose turn comes after that of last round's first player.")
    ]
    for said, counts in subject.announced:
        text = words.sentences(*(words.sentence(words.said(each)) for each in said))
        if counts != subject.counts:
            text = tr("With {players}: {text}", players=nouns.seats(words, counts), text=text)
        lines.append(text)
    if subject.announced:
        return tr("Who starts the next round, and what happens before it?"), words.sentences(*lines)
    return tr("Who starts the next round?"), words.sentences(*lines)
