"""What `proofread` shows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

from reports.output.documents import Json, ReplayFolder
from reports.output.tables import Table, paragraph, sections
from rulespec.plurals import counted
from rulespec.proofreading.findings import Finding, Mark, Proofreading
from rulespec.rulebooks.blocks import is_wide
from rulespec.rulebooks.reading import Rulebook
from rulespec.rulebooks.sentences import Sentence

if TYPE_CHECKING:
    from variants.readings.effects import PlayedProofreading

_TITLES = {
    "win_lose": "Win or lose",
    "number": "A number",
    "negation": "A negation",
    "dropped": "Dropped",
    "who": "Who acts",
    "limit": "At least, at most or exactly",
    "to_by": "To or by",
    "may_must": "May or must",
    "before_after": "Before or after",
    "opposite": "Opposites",
    "any_each": "Any, each or one",
    "only": "Only",
    "added": "Added",
    "glossary": "The glossary",
    "term": "A term varies",
    "simplified": "Simplified characters",
    "reworded": "Reworded",
}
_QUESTIONS = {
    "any": "Is it any one, any number, or all of them?",
    "and_or": "Which goes first, the 'and' or the 'or'?",
    "or": "May a player do both?",
    "up_to": "Is none allowed?",
    "refill": "Is it so many more, or until a player has so many?",
    "between": "Are the two ends included?",
    "inclusive": "Is the number itself included?",
    "may_not": "Is it forbidden, or only possible that it is not so?",
    "should": "Is it a rule, or advice?",
    "vague": "Just when, or how many?",
    "tie": "What happens in a tie?",
    "second_tie": "What if players are still tied?",
    "rounding": "Is it rounded up or down?",
    "adjacent": "Do diagonals count?",
    "floor": "Can it go below zero?",
    "pronoun": "Which of the players is meant?",
    "timing": "Even in another player's turn, or in the middle of an action?",
}
_COLUMNS = ("kind", "original_line", "original", "translation_line", "translation", "message")


def _joined(sentences: Sequence[Sentence]) -> str | None:
    text = ""
    for each in sentences:
        text += each.text if not text or is_wide(text[-1]) else f" {each.text}"
    return text or None


def _quoted(mark: Mark | None) -> str:
    return f'"{mark.text}"' if mark else ""


def message(finding: Finding, *, editions: bool = False) -> str:
    old, new = ("old edition", "new edition") if editions else ("original", "translation")
    here, there = _quoted(finding.original_mark), _quoted(finding.translation_mark)
    match finding.kind:
        case "two_readings":
            assert finding.original_mark
            return f"{here}: {_QUESTIONS[finding.original_mark.sense]}"
        case "dropped":
            return f"The {new} has nothing for this sentence."
        case "added":
            return f"The {old} has nothing for this sentence."
        case "reworded":
            return "The words have changed."
        case "glossary":
            return f'The glossary gives "{finding.expected}" for {here}, and it is not here.'
        case "term":
            return f'{here} is "{finding.expected}" elsewhere, but seems to be {there} here.'
        case "simplified":
            return f'{there} should be "{finding.expected}".'
        case "before_after" if here and there:
            return f"The order seems to be reversed: {here} in the {old}, {there} in the {new}."
    if here and there:
        return f"The {old} says {here}, but the {new} says {there}."
    if here:
        return f"The {old} says {here}, and the {new} does not."
    return f"The {new} says {there}, and the {old} does not."


def _played(result: Proofreading) -> PlayedProofreading | None:
    """Without a game, the engines are never imported."""
    return None if type(result) is Proofreading else cast("PlayedProofreading", result)


def _effect_json(finding: Finding, result: Proofreading) -> Json:
    if not (played := _played(result)):
        return {"effect": None}
    from reports.summaries.effects import effect_json

    return effect_json(played.effects.get(finding), played.agents)


def _effect_lines(
    finding: Finding, result: Proofreading, indent: str, folder: ReplayFolder | None
) -> Iterator[str]:
    if (played := _played(result)) and (judged := played.effects.get(finding)):
        from reports.summaries.effects import effect_lines

        yield from effect_lines(judged, played.agents, indent, folder)


def _row(finding: Finding, result: Proofreading) -> Json:
    marks = finding.original_mark, finding.translation_mark
    return {
        "kind": finding.kind,
        "original": _joined(finding.original),
        "translation": _joined(finding.translation),
        "original_line": finding.original_line,
        "translation_line": finding.translation_line,
        "message": message(finding, editions=result.mode == "editions"),
        **_effect_json(finding, result),
        "original_cue": marks[0] and marks[0].text,
        "translation_cue": marks[1] and marks[1].text,
        "expected": finding.expected or None,
        "original_page": finding.original[0].page if finding.original else None,
        "translation_page": finding.translation[0].page if finding.translation else None,
    }


def _book_json(book: Rulebook | None) -> Json | None:
    if book is None:
        return None
    return {"file": book.file, "lang": book.lang, "sentences": len(book.sentences)}


def proofreading_json(result: Proofreading) -> Json:
    return {
        "mode": result.mode,
        "original": _book_json(result.original),
        "translation": _book_json(result.translation),
        "findings": [_row(finding, result) for finding in result.findings],
    }


def proofreading_csv(result: Proofreading) -> Table:
    rows = [_row(finding, result) for finding in result.findings]
    columns = [*_COLUMNS, *["effect"] * bool(_played(result))]
    return Table(columns, [[str(row[key] or "") for key in columns] for row in rows])


def _summary(result: Proofreading) -> str:
    count, sentences = len(result.findings), counted(len(result.original.sentences), "sentence")
    if result.translation is None:
        name = Path(result.original.file).name
        return f"{name} has {counted(count, 'place')} open to two readings, in {sentences}."
    if result.mode == "editions":
        return f"{counted(count, 'change') if count else 'No changes'} in {sentences}."
    found = f"{counted(count, 'place')} to check" if count else "Nothing was found"
    return f"{found} in {sentences}, from {result.original.lang} to {result.translation.lang}."


def _entry(number: int, finding: Finding, result: Proofreading, folder: ReplayFolder | None) -> str:
    title = f"{_TITLES[finding.kind]}. " if finding.kind in _TITLES else ""
    words = title + message(finding, editions=result.mode == "editions")
    indent = " " * len(lead := f"{number}. ")
    lines = [paragraph(words, indent=indent, lead=lead)]
    for book, sentences, line in (
        (result.original, finding.original, finding.original_line),
        (result.translation, finding.translation, finding.translation_line),
    ):
        if book and sentences:
            place = f", page {page}" if (page := sentences[0].page) else f":{line}"
            quote = f"{Path(book.file).name}{place}: {_joined(sentences)}"
            lines.append(paragraph(quote, indent=f"{indent}  ", lead=indent))
    return "\n".join([*lines, *_effect_lines(finding, result, indent, folder)])


def _coverage(result: Proofreading) -> str | None:
    if not (played := _played(result)) or not result.findings:
        return None
    known, unknown = len(played.effects), len(result.findings) - len(played.effects)
    text = f"The game was played with {known} of them." if known else ""
    if unknown:
        which = "the rest" if known else "these"
        text += f" For {which}, no changed rule follows from the spec's quotes."
    return paragraph(("Interrupted, so the effects are partial. " * played.partial + text).strip())


def proofreading_text(result: Proofreading, *, folder: ReplayFolder | None = None) -> str:
    entries = [_entry(n, finding, result, folder) for n, finding in enumerate(result.findings, 1)]
    limit = "This compares cue words, not meanings, so it is no substitute for a second reader."
    return sections(
        _summary(result),
        _coverage(result),
        *entries,
        limit if result.mode == "translation" else None,
    )
