"""Mistakes and violations, as the protocol carries them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from lsprotocol import types

from reports.lsp import marks
from reports.lsp.documents import Document, Documents
from rulespec.diagnostics import Diagnostic, Span
from rulespec.editing import lines
from rulespec.editing.analysis import Problem
from rulespec.syntax import nodes

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


def moved(span: Span, documents: Documents) -> Span | None:
    """Where it is after edits to other lines. None if its own has changed."""
    document = documents.open.get(Path(span.file).resolve())
    if not (document and span.line_text):
        return span
    line = lines.relocated(span, document.lines)
    return replace(span, line=line) if line else None


def violations(
    declarations: Sequence[nodes.Declaration], runs: Sequence[marks.Results], documents: Documents
) -> Iterator[Problem]:
    """Each stands on the line that goes wrong, or else on its check."""
    known = marks.latest(runs)
    failing = {c: n for c, n in known.items() if any(v.standing == "violated" for v in n[0])}
    spans = marks.places(declarations) if failing else {}
    for check, (verdicts, is_current) in failing.items():
        violated = [each for each in verdicts if each.standing == "violated"]
        first, own = violated[0], spans.get(check) if check.subject else marks.heading(declarations)
        span = moved(first.span, documents) if first.span and first.span.line else own
        if own and span and (is_current or (span := moved(span, documents))):
            verb = "is" if is_current else "was, before the edit,"
            cause = f"{check} {verb} violated {marks.with_players(violated)}: {first.detail}"
            story = f"\n\n{first.story}" * bool(first.story)
            yield Problem(Diagnostic("violated", span, cause + story))


def described(problem: Problem, document: Document, documents: Documents) -> types.Diagnostic:
    found, under = problem
    said = [f"{found.span.cell}: " * bool(found.span.cell) + found.cause]
    said += [f"hint: {found.hint}"] * bool(found.hint)
    said += [f"found with {' '.join(under.flags)}"] * bool(under.flags)
    related = [each for each in found.related if each[0].line]
    places = documents.locations([span for span, _ in related])
    span = found.span if found.span.length else replace(found.span, length=1)
    return types.Diagnostic(
        documents.range(document, span),
        "\n".join(said),
        severity=_SEVERITIES[found.severity],
        code=found.code,
        source="rulespec",
        tags=[types.DiagnosticTag.Unnecessary] if found.code == "unused" else None,
        related_information=[
            types.DiagnosticRelatedInformation(place, remark)
            for place, (_, remark) in zip(places, related, strict=True)
        ]
        or None,
    )
