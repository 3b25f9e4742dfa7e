"""What went wrong in the course of a study."""

from collections.abc import Iterable, Mapping
from shlex import quote
from textwrap import indent

from properties.verdicts import Result, Witness
from reports.languages.translator import Translator
from reports.output.documents import Json, ReplayFolder
from reports.output.tables import paragraph, sections
from reports.stories.findings import finding_lines
from reports.stories.words import Words, place_in_spec
from rulespec import ir


def replay_line(
    folder: ReplayFolder | None,
    replay: Mapping[str, object],
    subject: str,
    called: str = "",
    tr: Translator | None = None,
) -> str:
    """Saves it, and says how to open it."""
    if not (path := folder.save(replay, subject) if folder else None):
        return ""
    tr = tr or Translator()
    command = f"rulespec replay {quote(str(path))}" + f" --lang {tr.tag}" * (not tr.is_english)
    if called:
        return tr("Step through {name}: {command}", name=called, command=command)
    return tr("Step through it: {command}", command=command)


def witness_text(game: ir.Game, witness: Witness, folder: ReplayFolder | None) -> str:
    lines = finding_lines(Words(game, bookkeeping=True), witness.finding)
    lines.append(replay_line(folder, witness.replay, str(witness.finding.breach.check)))
    return indent("\n".join(lines).rstrip(), "  ")


def violations_text(
    results: Iterable[Result], folder: ReplayFolder | None, whose: str = "The game"
) -> str:
    """One that the spec already knows of gets a line, and no story."""
    return sections(*(_violation(each, folder, whose) for each in results))


def _violation(result: Result, folder: ReplayFolder | None, whose: str) -> str:
    detail = f" ({result.detail})" if result.games_met else ""
    opening = f"{whose} violates {result.name}{detail}"
    if result.known:
        return paragraph(f"{opening}. This is known: {result.known.rstrip('.')}.")
    story = witness_text(result.game, result.witness, folder) if result.witness else ""
    return sections(paragraph(f"{opening}."), story)


def violation_json(result: Result) -> Json:
    breach = result.witness and result.witness.finding.breach
    return {
        "name": result.name,
        "known": result.known,
        "message": breach and breach.message,
        "place": breach and place_in_spec(breach.span),
        "replay": result.witness and result.witness.replay,
    }
