"""The verdicts that stand beside a spec's cases and checks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from reports.lsp.verdicts import Verdict
from reports.summaries.verdict_grids import STANDINGS, number_ranges
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.plurals import counted
from rulespec.syntax import nodes

_CHECKS = ("case", "invariant", "conserve", "terminates", "possible", "secret", "strategy")
_SIGNS = {"violated": "✗", "mended": "✗", "proved": "✓", "vacuous": "✓", "open": "?"}


@dataclass
class Results:
    """Of one run. They are not `is_current` once the spec has been edited."""

    by_check: dict[ir.Check, list[Verdict]] = field(default_factory=dict)
    is_current: bool = True

    def add(self, verdicts: Sequence[Verdict]) -> None:
        for check in dict.fromkeys(each.check for each in verdicts):
            self.by_check[check] = [each for each in verdicts if each.check == check]


class Mark(NamedTuple):
    span: Span
    title: str
    detail: str


def latest(runs: Sequence[Results]) -> dict[ir.Check, tuple[list[Verdict], bool]]:
    """Each check's verdicts, and whether they are current. A later run wins, unless it is not."""
    ordered = sorted(runs, key=lambda each: each.is_current)
    return {check: (n, run.is_current) for run in ordered for check, n in run.by_check.items()}


def places(declarations: Sequence[nodes.Declaration]) -> dict[ir.Check, Span]:
    found = {ir.Check(n.keyword, n.name): n.span for n in declarations if n.keyword in _CHECKS}
    played = nodes.walk([each for each in declarations if each.keyword in ("rule", "phase")])
    ensures = (each.name for each in played if isinstance(each, nodes.Ensure))
    return found | {ir.Check("ensure", each.name): each.span for each in ensures}


def heading(declarations: Sequence[nodes.Declaration]) -> Span | None:
    """Where the checks that every game gets are shown."""
    found = (
        n.span for keyword in ("game", "players") for n in declarations if n.keyword == keyword
    )
    return next(found, None)


def marks(
    declarations: Sequence[nodes.Declaration], runs: Sequence[Results], progress: str
) -> Iterator[Mark]:
    """`progress` says why there are not yet verdicts for the checks, if there are not."""
    known, spans = latest(runs), places(declarations)
    for check, span in spans.items():
        if check in known:
            verdicts, is_current = known[check]
            yield Mark(span, _title(verdicts) + _age(is_current), _detail(verdicts))
    built_in = {check: each for check, each in known.items() if not check.subject}
    if (top := heading(declarations)) and (built_in or progress):
        worst = (
            _worst([n for verdicts, _ in built_in.values() for n in verdicts]) if built_in else ""
        )
        named = [str(check) for check, (n, _) in built_in.items() if _worst(n) == worst]
        subject = counted(len(named), "built-in check") if worst == "proved" else ", ".join(named)
        age = _age(all(is_current for _, is_current in built_in.values()))
        title = f"{_SIGNS.get(worst, '•')} {subject} {worst}{age}" * bool(built_in)
        details = (f"{check}: {_detail(verdicts)}" for check, (verdicts, _) in built_in.items())
        yield Mark(top, "; ".join(filter(None, [title, progress])), "\n".join(details) or progress)


def _worst(verdicts: Sequence[Verdict]) -> str:
    return min((each.standing for each in verdicts), key=STANDINGS.index)


def _age(is_current: bool) -> str:
    return "" if is_current else " before the edit"


def with_players(verdicts: Sequence[Verdict]) -> str:
    counts = {each.players for each in verdicts}
    return f"with {number_ranges(counts)} player{'s' * (counts != {1})}"


def _title(verdicts: Sequence[Verdict]) -> str:
    worst = _worst(verdicts)
    alike = [each for each in verdicts if each.standing == worst]
    where = f" {with_players(alike)}" * (len(alike) < len(verdicts))
    return f"{_SIGNS.get(worst, '•')} {worst}{where}"


def _detail(verdicts: Sequence[Verdict]) -> str:
    lines = []
    for standing in sorted({each.standing for each in verdicts}, key=STANDINGS.index):
        alike = [each for each in verdicts if each.standing == standing]
        why = f": {alike[0].detail}" * bool(alike[0].detail)
        lines.append(f"{standing} {with_players(alike)}{why}")
    return "\n".join(lines)
