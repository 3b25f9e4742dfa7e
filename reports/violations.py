"""What went wrong in the course of a study."""

from collections.abc import Iterable

from properties.verdicts import Result, Witness
from reports.documents import Json, ReplayFolder
from reports.tables import paragraph, sections
from rulespec import ir


def witness_text(game: ir.Game, witness: Witness, folder: ReplayFolder | None) -> str:
    breach = witness.finding.breach
    path = folder.save(witness.replay, breach.check) if folder else None
    lines = [f"  {breach.span}: {breach.message}", *([f"  rulespec replay {path}"] if path else [])]
    return "\n".join(lines)


def violations_text(results: Iterable[Result], folder: ReplayFolder | None, whose: str = "") -> str:
    return sections(*(_violation(each, folder, whose) for each in results))


def _violation(result: Result, folder: ReplayFolder | None, whose: str) -> str:
    known = f" It is known: {result.known}." if result.known else ""
    detail = f", {result.detail}" if result.method == "simulation" and result.detail else ""
    opening = paragraph(f"{whose or 'The game'} violates {result.name}{detail}.{known}")
    return "\n".join(
        [opening, witness_text(result.game, result.witness, folder)]
        if result.witness
        else [opening]
    )


def violation_json(result: Result) -> Json:
    return {
        "name": result.name,
        "known": result.known,
        "message": result.witness and result.witness.finding.breach.message,
        "replay": result.witness and result.witness.replay,
    }
