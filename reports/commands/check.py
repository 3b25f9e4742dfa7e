"""What `check` found, as text and as JSON."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial

from properties.verdicts import CheckReport, Result
from properties.workers.threads import Deadline, StoppableThread
from reports.languages.translator import Translator
from reports.output.documents import Json, ReplayFolder, game_json, rules_json
from reports.output.tables import Table, listed, paragraph, sections
from reports.stories.checks import luck_text
from reports.stories.findings import finding_lines
from reports.stories.obstacles import obstacle_json, obstacle_lines
from reports.stories.witnesses import fate_json, fate_text
from reports.stories.words import Words, capitalised, place_in_spec
from reports.summaries.verdict_grids import (
    STANDINGS,
    by_rules,
    effects,
    grid,
    is_case,
    number_ranges,
    rules_of,
    standing,
)
from reports.summaries.violations import replay_line
from rulespec import Configuration
from rulespec.plurals import counted
from variants.grouping import grouped

_MOST_LISTED = 12
_OUT_OF_TIME = "Time ran out. A larger --budget may decide more, and starts from what is decided."
_UNTOLD = "The budget ran out while its story was being written."
_STORY_SECONDS = 0.6
_LEGEND = {
    "known": "violated, as the spec says it is",
    "mended": "the spec calls it `known`, but it holds",
    "changed": "the case or the `known` describes other rules, or another number of players",
    "vacuous": "true, but play never reaches its subject",
}


def check_json(report: CheckReport) -> Json:
    about = game_json(report.games[0]) if report.games else {}
    return {
        **{key: value for key, value in about.items() if key != "players"},
        "player_counts": sorted({game.players for game in report.games}),
        "checks": [_result_json(each) for each in report.results],
        "dropped_checks": [
            {"name": f"ensure:{name}", "flags": list(rules.flags)}
            for name, rules in _dropped(report)
        ],
        "unreached": [
            {"kind": site.kind, "name": site.name, "place": place_in_spec(site.span)}
            for site in report.unreached
        ],
        "notices": list(report.notices),
    }


def _result_json(result: Result) -> Json:
    finding = result.witness and result.witness.finding
    return {
        "name": result.name,
        "players": result.players,
        "verdict": result.verdict,
        "method": result.method,
        "known": result.known,
        "changed": result.changed,
        "vacuous": result.vacuous,
        "needs_luck": result.needs_luck,
        "replay": result.witness and result.witness.replay,
        **rules_json(result.configuration),
        "detail": result.detail,
        "message": finding and finding.breach.message,
        "place": finding and place_in_spec(finding.breach.span),
        "hint": (finding and finding.hint) or None,
        "obstacle": result.obstacle and obstacle_json(result.obstacle),
        "covered": result.covered and result.covered._asdict(),
        "witnesses": [*map(fate_json, result.fates)],
    }


def check_csv(report: CheckReport) -> Table:
    rows = [
        (
            *(each.name, each.players, " ".join(rules_of(each).flags), each.verdict),
            *(each.method, each.known, each.changed, each.vacuous),
        )
        for each in report.results
    ]
    headers = ("name", "players", "rules", "verdict", "method", "known", "changed", "vacuous")
    return Table(headers, rows)


def check_text(report: CheckReport, replays: ReplayFolder | None = None) -> str:
    (rules, base), *others = by_rules(report).items()
    title = report.games[0].title if report.games else report.spec.name
    return sections(
        " ".join([title, *rules.flags]),
        _grid(base),
        _effects(rules, base, others),
        *_violations(report, replays),
        *map(_open, _alike(report, lambda r: standing(r) == "open", lambda r: r.name)),
        _OUT_OF_TIME * any(each.ran_out for each in report.results),
        *_remarks(report, base),
        *map(paragraph, report.notices),
        _summary(report),
    )


def _grid(results: Sequence[Result]) -> str:
    def cell(result: Result | None) -> str:
        word = standing(result) if result else ""
        return word.upper() if result and result.is_failure else word

    table = grid(results)
    rows = [
        [str(check), *(cell(row.get(n)) for n in table.players)]
        for check, row in table.rows.items()
    ]
    if proved := table.cases_proved:
        name = "other cases" if any(check.kind == "case" for check in table.rows) else "cases"
        rows.append([name, *(f"{proved[n]} proved" if proved[n] else "" for n in table.players)])
    used = {standing(each) for each in results}
    legend = [f"{word}: {meaning}" for word, meaning in _LEGEND.items() if word in used]
    headers = ["Check", *(counted(count, "player") for count in table.players)]
    return sections(Table(headers, rows).text(), "\n".join(legend))


def _effects(
    rules: Configuration, base: list[Result], others: list[tuple[Configuration, list[Result]]]
) -> str:
    rows = []
    for other, results in others:
        played = {each.players for each in results if not is_case(each)}
        parts = []
        for effect, checks in effects(base, results).items():
            names = (
                str(check) if set(counts) >= played or check.kind == "case"
                else f"{check} ({number_ranges(counts)} players)"
                for check, counts in checks.items()
            )  # fmt: skip
            parts.append(f"{effect} {', '.join(names)}")
        # Whatever is open under both may have been broken or mended unseen.
        still_open = {name for name, _ in _open_ones(base) & _open_ones(results)}
        parts = parts or ["no verdict changes"]
        parts += [f"{counted(len(still_open), 'check')} still open"] * bool(still_open)
        rows.append([added_flags(rules, other), "; ".join(parts)])
    return Table(["Variant or reading", "Effect"], rows).text(wrap_last=True) if rows else ""


def _open_ones(results: Sequence[Result]) -> set[tuple[str, int]]:
    return {(each.name, each.players) for each in results if standing(each) == "open"}


def added_flags(base: Configuration, other: Configuration) -> str:
    old, new = (list(zip(c.flags[::2], c.flags[1::2], strict=True)) for c in (base, other))
    return " ".join(" ".join(pair) for pair in new if pair not in old)


def _same_breach(result: Result) -> Hashable:
    assert result.witness
    return result.name, result.known, result.witness.finding.breach.span


def _alike(
    report: CheckReport, wanted: Callable[[Result], bool], key: Callable[[Result], Hashable]
) -> list[list[Result]]:
    """One finding is told once, however many player counts and readings share it."""
    groups = grouped(filter(wanted, report.results), key)
    return sorted(groups.values(), key=lambda group: group[0].is_failure)


def _where(results: Sequence[Result]) -> str:
    rules = list(dict.fromkeys(rules_of(each) for each in results))
    counts = {r.players for r in results if rules_of(r) == rules[0]}
    where = f"with {number_ranges(counts)} player{'s' * (counts != {1})}"
    where += f" under {' '.join(rules[0].flags)}" if rules[0].flags else ""
    more = len(rules) - 1
    return where + (f", and under {counted(more, 'other set')} of rules" if more else "")


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"  {line}".rstrip() for each in lines for line in each.split("\n"))


def _beyond_the_known(results: list[Result]) -> Iterator[str]:
    """Whether a `known` covers every violation, which may differ by rules and player count."""
    by_detail = grouped(results, lambda each: each.detail)
    for detail, alike in by_detail.items():
        where = f" {_where(alike)}" * (len(by_detail) > 1)
        yield from [f"{capitalised(detail)}{where}."] * bool(detail)


def _luck(results: list[Result]) -> Iterator[str]:
    by_luck = grouped(results, lambda each: each.needs_luck)
    for needs_luck, alike in by_luck.items():
        if text := luck_text(Translator(), alike[0].check, needs_luck):
            yield f"{capitalised(_where(alike))}: {text}" if len(by_luck) > 1 else text


def _violations(report: CheckReport, replays: ReplayFolder | None) -> list[str]:
    """A story asks the engine more questions, which may be slow, so it keeps to the budget too."""
    groups = _alike(report, lambda r: bool(r.witness) and not r.changed, _same_breach)
    deadline = Deadline(report.seconds_left, at_least=_STORY_SECONDS)
    stories = [StoppableThread(partial(_story, first)) for first, *_ in groups]
    told = [story.result(deadline) for story in stories]
    return [_violation(*each, replays) for each in zip(groups, told, strict=True)]


def _story(result: Result) -> list[str]:
    assert result.witness
    return finding_lines(Words(result.game, bookkeeping=True), result.witness.finding)


def _violation(results: list[Result], told: list[str] | None, replays: ReplayFolder | None) -> str:
    first = results[0]
    assert first.witness
    lines = [paragraph(f"{first.name} is violated {_where(results)}.")]
    if first.known is not None:
        lines.append(paragraph(f"This is known: {first.known}", indent="  "))
    breach = first.witness.finding.breach
    told = told or [f"{place_in_spec(breach.span)}: {breach.message}", _UNTOLD]
    lines += ["", *_indented(told)]
    if opening := replay_line(replays, first.witness.replay, first.name):
        lines.append(f"  {opening}")
    remarks = (*_luck(results), *_beyond_the_known(results))
    lines += [paragraph(text, indent="  ") for text in remarks]
    return "\n".join(lines)


def _open(results: list[Result]) -> str:
    first = results[0]
    lines = [paragraph(f"{first.name} is open {_where(results)}.")]
    known = first.known and f"The spec expects a violation: {first.known}"
    lines += [paragraph(text, indent="  ") for text in (known, first.detail) if text]
    alike = (each for each in results if rules_of(each) == rules_of(first))
    if obstacle := next((each.obstacle for each in alike if each.obstacle), None):
        lines += obstacle_lines(obstacle)
    return "\n".join(lines)


def _dropped(report: CheckReport) -> list[tuple[str, Configuration]]:
    return list(dict.fromkeys((n, rules_of(g)) for g in report.games for n in g.dropped_ensures))


def _list(heading: str, items: Iterable[str], most: int | None = None) -> str:
    lines = list(dict.fromkeys(items))
    if most and len(lines) > most + 1:
        lines[most:] = [f"and {len(lines) - most} more, which --json lists"]
    bullets = (paragraph(line, indent="    ", lead="  - ") for line in lines)
    return "\n".join([heading, *bullets]) if lines else ""


def _change(result: Result) -> str:
    if result.verdict == "proved":
        return f"{result.name} now holds. Elsewhere: {result.known}"
    if not result.witness:
        return f"{result.name}: {result.detail}"
    breach = result.witness.finding.breach
    return f"{result.name}: {breach.message} ({place_in_spec(breach.span)})"


def _fates(report: CheckReport) -> Iterator[str]:
    """One that is outdated has a notice instead."""
    told: dict[tuple[str, str], dict[str, list[Result]]] = {}
    for result in report.results:
        for fate in (each for each in result.fates if each.outcome != "outdated"):
            texts = told.setdefault((fate.file, result.name), {})
            texts.setdefault(fate_text(result, fate), []).append(result)
    for (file, name), texts in told.items():
        for text, results in texts.items():
            where = f" {_where(results)}" * (len(texts) > 1)
            yield f"{file}, for {name}{where}: {text}"


def _remarks(report: CheckReport, base: list[Result]) -> Iterator[str]:
    mended = _alike(report, lambda r: standing(r) == "mended", lambda r: r.name)
    yield _list(
        "These hold, though the spec calls them `known`. Remove or narrow the `known`:",
        (f"{each[0].name} {_where(each)}" for each in mended),
    )
    changed = {each.name: each for each in reversed(base) if each.changed}
    yield _list(
        "Changed by these rules, or this number of players:",
        map(_change, reversed(changed.values())),
    )
    yield _list(
        "Vacuous, since no play can reach their subject:",
        (f"{e[0].name} {_where(e)}" for e in _alike(report, lambda r: r.vacuous, lambda r: r.name)),
    )
    yield _list(
        "Dropped, with the rule that held them:",
        (f"ensure:{name} under {' '.join(rules.flags)}" for name, rules in _dropped(report)),
    )
    yield _list("Witnesses:", _fates(report))
    yield _list(
        "No play or case was seen to reach:",
        (f"{place_in_spec(s.span)}: {s.kind} `{s.name}`" for s in report.unreached),
        _MOST_LISTED,
    )
    yield _list(
        "These results rest on assumed data:",
        (f"{each.subject}: {each.reason}" for game in report.games for each in game.assumptions),
    )


def _summary(report: CheckReport) -> str:
    tally = Counter(map(standing, report.results))
    parts = [f"{tally[word]:,} {word}" for word in reversed(STANDINGS) if tally[word]]
    return f"{counted(len(report.results), 'verdict')}: {listed(parts) or 'nothing to check'}."
