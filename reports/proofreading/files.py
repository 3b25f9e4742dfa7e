"""Proofreading one file, or two."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from reports.proofreading.bilingual import is_bilingual, read_bilingual, read_glossary
from rulespec import Configuration, Spec
from rulespec.diagnostics import Diagnostic, Span, error
from rulespec.proofreading.findings import Proofreading
from rulespec.proofreading.proofreader import read_alone, read_together
from rulespec.rulebooks.reading import read_rulebook

__all__ = ["Proofreading", "proofread"]


def proofread(
    original: str | Path,
    translation: str | Path | None = None,
    *,
    glossary: str | Path | None = None,
    game: Spec | None = None,
    configuration: Configuration | None = None,
    **options: Any,
) -> Proofreading:
    """Where a translation, or a new edition, says something else.

    One file is either bilingual (PO, XLIFF or a sheet), or is searched for sentences that are open
    to two readings. With a `game`, the result also has `effects`, and `options` are those of
    `variants.ambiguities`.
    """
    if game is None and (options or configuration):
        raise TypeError(f"{', '.join(options) or 'configuration'} needs a game")
    result = _read(original, translation, glossary)
    if game is None:
        return result
    from variants.readings.effects import with_effects

    return with_effects(result, game, configuration or Configuration(), **options)


def _read(
    original: str | Path, translation: str | Path | None, glossary: str | Path | None
) -> Proofreading:
    paths = [Path(each) for each in (original, translation) if each is not None]
    if translation is not None:
        for path in filter(is_bilingual, paths):
            cause, hint = "this kind of file holds both languages", "name it alone"
            raise error("rulebook", Span(str(path)), cause, hint)
        first, second = map(read_rulebook, paths)
    elif is_bilingual(paths[0]):
        first, second = read_bilingual(paths[0])
    elif glossary is not None:
        cause, hint = "there is no translation to hold to it", "name the translation too"
        raise error("flag", Span(f"--glossary {glossary}"), cause, hint)
    else:
        return read_alone(read_rulebook(original))
    warnings: list[Diagnostic] = []
    terms = read_glossary(Path(glossary), first, second, warnings) if glossary else []
    result = read_together(first, second, terms, by_block=translation is None)
    return replace(result, warnings=(*result.warnings, *warnings))
