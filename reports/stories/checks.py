"""How each kind of check reads: as a statement, and as a question that a violation answers."""

from collections.abc import Callable
from typing import NamedTuple

from reports.languages.translator import Translator
from reports.stories.words import Words, capitalised
from rulespec import ir


class _Wording(NamedTuple):
    """Each is given the check's subject in words, which is empty if it has none."""

    statement: Callable[[Translator, str], str]
    question: Callable[[Translator, str], str]


_WORDINGS = {
    "conserve": _Wording(
        lambda tr, claim: tr("No piece is lost or duplicated ({claim})", claim=claim),
        lambda tr, claim: tr("Can pieces ({claim}) be lost or duplicated?", claim=claim),
    ),
    "faults": _Wording(
        lambda tr, _: tr("The rules never ask for the impossible"),
        lambda tr, _: tr("Can the rules ask for something impossible?"),
    ),
    "never_stuck": _Wording(
        lambda tr, _: tr("Whoever is to act has a legal move"),
        lambda tr, _: tr("Can a player be left with no legal move?"),
    ),
    "no_leak": _Wording(
        lambda tr, _: tr("Nothing hidden leaks out"),
        lambda tr, _: tr("Can a player learn something that should be hidden?"),
    ),
    "secret": _Wording(
        lambda tr, claim: tr("A secret is kept ({claim})", claim=claim),
        lambda tr, claim: tr("Can the secret “{claim}” get out?", claim=claim),
    ),
    "terminates": _Wording(
        lambda tr, claim: (
            tr("Play moves on ({claim})", claim=claim)
            if claim
            else tr("Every game comes to an end")
        ),
        lambda tr, claim: (
            tr("Can play stay for ever in “{claim}”?", claim=claim)
            if claim
            else tr("Can the game go on for ever?")
        ),
    ),
    "can_end": _Wording(
        lambda tr, _: tr("An end can always be reached"),
        lambda tr, _: tr("Can the game reach a position from which it cannot end?"),
    ),
    "possible": _Wording(
        lambda tr, claim: tr("Something stays possible ({claim})", claim=claim),
        lambda tr, claim: tr("Can “{claim}” become impossible?", claim=claim),
    ),
    "strategy": _Wording(
        lambda tr, claim: tr("A strategy works ({claim})", claim=claim),
        lambda tr, plan: tr("Can this plan fail: “{plan}”?", plan=plan),
    ),
}


def check_statement(words: Words, check: ir.Check) -> str:
    if wording := _WORDINGS.get(check.kind):
        return wording.statement(words.tr, _subject(words, check))
    return capitalised(words.name("check", check.subject or check.kind))


def check_question(words: Words, check: ir.Check) -> str:
    """The question to which a violation of this check is the answer "yes"."""
    if wording := _WORDINGS.get(check.kind):
        return wording.question(words.tr, _subject(words, check))
    claim = words.name("check", check.subject or check.kind)
    return words.tr("Can “{claim}” fail to hold?", claim=claim)


def luck_text(tr: Translator, check: ir.Check, needs_luck: bool | None) -> str:
    """Of endless play. It is empty where that is not known."""
    if needs_luck is None:
        return ""
    if not needs_luck:
        return tr("The players can keep this up for ever, whatever chance does.")
    if check.subject:
        return tr("Only endless luck keeps this up: play moves on with probability 1.")
    return tr("Only endless luck keeps this up: the game ends with probability 1.")


def _subject(words: Words, check: ir.Check) -> str:
    plans = {each.name: each.text for each in words.game.strategies if check.kind == "strategy"}
    name = words.name("check", check.subject) if check.subject else ""
    return words.text(plans.get(check.subject)) or name
