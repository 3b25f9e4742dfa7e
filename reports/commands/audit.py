"""What `audit` shows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import indent

from properties.auditing.verdicts import Audit, Audited, Parting
from reports.commands.listing import changes
from reports.output import console
from reports.output.documents import Json, ReplayFolder, rules_json, save
from reports.output.escaping import one_line
from reports.output.tables import Table, listed, paragraph, sections
from reports.stories.words import place_in_spec
from reports.summaries.survey import survey_parts, survey_rows
from rulespec.diagnostics import Span, error
from rulespec.plurals import counted

_MOST_RULES, _MOST_IN_A_RULE = 8, 3
# With no more missed than this, each is shown with its draft and its replay.
_FEW = 5
_INDENT = "    "
_DRAFTS_HEADING = "# Drafted by `rulespec audit`."
_METHODS = {"identical": "the same code", "exhaustive": "every state", "z3": "Z3"}


def parting_text(parting: Parting) -> str:
    subject, (ours, theirs) = parting.subject, parting.sides
    when = f"After {counted(parting.moves, 'move')}" if parting.moves else "From the start"
    match parting.kind:
        case "fault":
            return f"{when}, there is {theirs}, and as written {ours}."
        case "odds":
            return f"{when}, chance gives {theirs if theirs == 'nothing more' else 'other odds'}."
        case "sight" if subject == "the move":
            return f"{when}, everybody sees the move `{theirs}`."
        case "move" | "sight" | "told":
            return f"{when}, `{subject}` is {theirs}."
    return f"{when}, {subject if ' ' in subject else f'`{subject}`'} is {theirs}, not {ours}."


def _weight(each: Audited) -> tuple[bool, bool, float]:
    """What shows too much comes first, and what only tells the same otherwise last."""
    parting, share = each.judgement.parting, each.judgement.share
    assert parting
    return parting.shows_more, parting.kind != "told", 1 if share is None else share


def _by_rule(missed: Sequence[Audited]) -> list[list[Audited]]:
    groups: dict[int, list[Audited]] = {}
    for each in sorted(missed, key=_weight, reverse=True):
        groups.setdefault(id(each.slip.owner), []).append(each)
    return sorted(
        groups.values(),
        key=lambda group: (_weight(group[0])[:2], sum(_weight(each)[2] for each in group)),
        reverse=True,
    )


def _line(each: Audited) -> str:
    return paragraph(each.slip.change, lead=f"  {each.slip.span.line:>4}  ", indent=" " * 8)


def _missed(each: Audited, folder: ReplayFolder | None, is_whole: bool) -> Iterator[str]:
    found, pad = each.judgement, " " * 8
    assert found.parting and found.replay
    words = parting_text(found.parting)
    if found.share is not None:
        share = f"{found.share:.0%}" if found.share >= 0.005 else "under 1%"
        words += f" It changes {share} of random games."
    yield from (_line(each), paragraph(words, indent=pad))
    if is_whole and each.draft:
        yield indent(each.draft, pad)
    if is_whole and folder and (path := folder.save(found.replay, each.slip.within)):
        yield f"{pad}Replay: {path}"


def _missed_text(missed: Sequence[Audited], folder: ReplayFolder | None, lists_all: bool) -> str:
    groups, is_whole = _by_rule(missed), lists_all or len(missed) <= _FEW
    parts = []
    for group in groups[: None if lists_all else _MOST_RULES]:
        slip, shown = group[0].slip, group if is_whole else group[:_MOST_IN_A_RULE]
        lines = [f"{one_line(slip.within)} ({place_in_spec(slip.owner.span)}): {len(group)} missed"]
        lines += (line for each in shown for line in _missed(each, folder, is_whole))
        parts.append("\n".join(lines))
    if rest := groups[len(parts) :]:
        counts = Counter(n.slip.owner.name or n.slip.within for group in rest for n in group)
        others = ", ".join(f"{count} in {name}" for name, count in counts.most_common())
        parts.append(paragraph(f"Also missed: {others}."))
    return sections(*parts)


def _others_text(result: Audit, lists_all: bool) -> Iterator[str]:
    for verdict in ("open", "harmless", "caught") if lists_all else ("open",):
        slips = [each for each in result.slips if each.verdict == verdict]
        if slips and (lists_all or len(slips) <= _FEW):
            rows = [(place_in_spec(n.slip.span), _why(n), n.slip.change) for n in slips]
            yield Table((verdict.capitalize(), "By" * (verdict != "open"), "Slip"), rows).text(
                wrap_last=True
            )


def _why(each: Audited) -> str:
    found = each.judgement
    if found.verdict == "open":
        return "out of time" if found.ran_out else "no play differs, but no proof"
    return str(found.by) if found.by else _METHODS[found.method or ""]


def _summary(result: Audit) -> Iterator[str]:
    tally, late = result.tally, sum(each.judgement.ran_out for each in result.slips)
    if changing := tally["caught"] + tally["missed"]:
        share = tally["caught"] * 100 // changing
        yield f"Checks and cases catch {tally['caught']:,} of {counted(changing, 'slip')}"
        yield f"that {'changes' if changing == 1 else 'change'} play ({share}%)."
    else:
        yield "No slip was seen to change play." if result.slips else "There is no such slip."
    if tally["harmless"]:
        yield f"Proved harmless: {tally['harmless']:,}."
    if unproved := tally["open"] - late:
        yield f"Open, with neither a play that differs nor a proof: {unproved:,}."
    if late:
        yield f"Open, since the budget ran out: {late:,}."
    if result.failing:
        yield f"The rules as written violate {listed([f'`{n}`' for n in result.failing])},"
        yield "which can catch nothing until that is mended."


def audit_text(
    result: Audit,
    folder: ReplayFolder | None = None,
    lists_all: bool = False,
    drafts: Path | None = None,
) -> str:
    first, last = result.games[0], result.games[-1]
    players = f"{first.players} to " * (first is not last) + counted(last.players, "player")
    missed = [each for each in result.slips if each.verdict == "missed"]
    hints = []
    if result.drafts and not drafts:
        cases, served = counted(len(result.drafts), "case"), sum(bool(n.draft) for n in missed)
        hints.append(f"--drafts FILE saves {cases} that would catch {served:,} of them.")
    if any(n.judgement.parting and n.judgement.parting.shows_more and not n.draft for n in missed):
        hints.append(
            "One that shows too much needs a `secret`, since no case can ask what is shown."
        )
    if len(missed) > _FEW and not lists_all:
        hints.append("--only RULE narrows the audit, and --all lists every slip.")
    return sections(
        ", ".join([first.title, players, *changes(result.configuration)]),
        paragraph(" ".join(_summary(result))),
        _missed_text(missed, folder, lists_all),
        *_others_text(result, lists_all),
        paragraph(" ".join(hints)),
        survey_parts(result.survey) if result.survey.games else "",
    )


def _slip_json(each: Audited) -> Json:
    slip, found = each.slip, each.judgement
    return {
        "place": place_in_spec(slip.span),
        "line": slip.span.line,
        "change": slip.change,
        "verdict": found.verdict,
        "by": found.by and str(found.by),
        "kind": slip.kind,
        "within": slip.within,
        "code": slip.span.line_text.strip(),
        "before": slip.before,
        "after": slip.after,
        "players": found.players,
        "difference": found.parting and parting_text(found.parting),
        "shows_more": bool(found.parting and found.parting.shows_more),
        "share": found.share,
        "method": found.method,
        "draft": each.draft,
        "replay": found.replay,
    }


def audit_json(result: Audit) -> Json:
    return {
        "title": result.games[0].title,
        "players": [each.players for each in result.games],
        **rules_json(result.configuration),
        "tally": {each: result.tally[each] for each in ("caught", "missed", "harmless", "open")},
        "failing": [*map(str, result.failing)],
        "slips": [*map(_slip_json, result.slips)],
        **survey_rows(result.survey),
    }


def audit_csv(result: Audit) -> Table:
    columns = "place", "within", "kind", "change", "verdict", "by", "difference", "share"
    rows = (_slip_json(each) for each in result.slips)
    return Table(
        columns, [[None if n[key] is None else str(n[key]) for key in columns] for n in rows]
    )


def refuse_to_overwrite(path: Path) -> None:
    """Such as the spec itself, or cases that somebody has written."""
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            if not file.read(99).startswith(_DRAFTS_HEADING.encode()):
                cause = "this file holds something other than drafts"
                raise error("output", Span(f"--drafts {path}"), cause, "name a new file")


def save_drafts(result: Audit, path: Path) -> None:
    if path.resolve() in {each.resolve() for each in result.spec.files}:
        cause = "the spec includes this file, so its cases would be lost"
        raise error("output", Span(f"--drafts {path}"), cause, "name a new file")
    advice = "Each holds today. Keep it only if the rulebook agrees."
    parts = [f"{_DRAFTS_HEADING} {advice}"]
    for draft in result.drafts:
        slips = (each.slip for each in result.slips if each.draft == draft)
        notes = (f"# {Path(n.span.file).name}:{n.span.line}: {n.change}" for n in slips)
        parts.append("\n".join([*map(one_line, notes), draft]))
    save(path, "\n\n".join(parts) + "\n")
    console.warn(f"Wrote {counted(len(result.drafts), 'case')} to {path}.")
