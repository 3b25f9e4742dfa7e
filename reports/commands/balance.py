"""What `balance` shows."""

from collections.abc import Iterator, Sequence
from math import isfinite

from reports.commands.listing import assumed_text, changes, heading
from reports.output.charts import Chart, Panel, interval_chart
from reports.output.documents import Json, ReplayFolder, game_json
from reports.output.tables import Cell, Table, listed, paragraph, sections
from reports.summaries.figures import csv_headers, estimate_json, number, rate_text, value_text
from reports.summaries.violations import violation_json, violations_text
from rulespec.plurals import counted
from variants import Balance, Estimate
from variants.experiments.worths import Item, Verdict
from variants.statistics.estimates import UNKNOWN

_PARTIAL = "PARTIAL: interrupted, so this covers only the items that were measured by then."
_MOST_NAMED = 12
# Fewer games with no result than this share are not worth a word.
_FEW_UNFINISHED = 0.02
_REMARKS: dict[Verdict, str] = {
    "essential": "essential",
    "dominates": "dominates",
    "needless": "not missed",
    "harmful": "better without",
    "never_worth": "never worth it",
}


def _names(items: Sequence[Item]) -> str:
    names, more = [each.name for each in items], len(items) - _MOST_NAMED + 1
    return listed([*names[: _MOST_NAMED - 1], f"{more:,} more"] if more > 1 else names)


def _with(result: Balance, verdict: Verdict) -> list[Item]:
    return [each for each in result.items if each.verdict == verdict]


def _amount(result: Balance, estimate: Estimate) -> str:
    return value_text(estimate, share=not result.by_score, signed=True).removeprefix("+")


def summary(result: Balance) -> str:
    if result.unfinished == 1:
        return "No game was finished, so nothing can be weighed."
    if not result.measured:
        return "No action or piece was ever offered beside another, so there is nothing to weigh."
    if all(each.verdict == "unclear" for each in result.measured):
        return (
            "These games show no item to matter, nor to be useless. More --games or --effort may."
        )
    sentences, unit = [], "points of score" if result.by_score else "points"
    if found := _with(result, "dominates"):
        named = [f"{e.name} (worth {_amount(result, result.merit(e))} {unit})" for e in found]
        sentences.append(f"{listed(named)} {'dominate' if found[1:] else 'dominates'}.")
    else:
        sentences.append("Nothing clearly dominates.")
    if found := _with(result, "never_worth"):
        sentences.append(f"These players find {_names(found)} never worth choosing.")
    else:
        sentences.append("Nothing is shown to be never worth choosing.")
    if found := _with(result, "harmful"):
        sentences.append(f"They take {_names(found)}, but do better without.")
    if found := _with(result, "needless"):
        sentences.append(f"They lose next to nothing without {_names(found)}.")
    if found := _with(result, "essential"):
        sentences.append(f"Hardly a game is won without {_names(found)}.")
    return " ".join(sentences)


def shift_summary(result: Balance) -> str:
    if not (base := result.base):
        return ""
    moves, now = [], {each.subject: each for each in result.items}
    for subject, shift in result.shifts.items():
        if shift.is_real:
            old, new = (result.merit(each) for each in (shift.before, now[subject]))
            moves.append(
                f"{'raises' if new.value > old.value else 'lowers'} the worth of"
                f" {subject.name} from {_amount(result, old)} to {_amount(result, new)}"
            )
    sentences = [f"The change {listed(moves) or 'shifts the worth of no item beyond chance'}."]
    before = {each.subject for each in base.items}
    added = [each for each in result.items if each.subject not in before]
    removed = [each for each in base.items if each.subject not in now]
    for verb, found in (("adds", added), ("removes", removed)):
        sentences += [f"It {verb} {_names(found)}."] * bool(found and not result.partial)
    for verdict, text in (("dominates", "dominated"), ("never_worth", "never worth choosing")):
        found = [each for each in base.items if each.verdict == verdict]
        verb = "" if verdict == "dominates" else "were " if found[1:] else "was "
        sentences += [f"Before it, {_names(found)} {verb}{text}."] * bool(found)
    return " ".join(sentences)


def _points(estimate: Estimate, *, share: bool) -> str:
    return number(estimate, share=share, signed=True) if isfinite(estimate.value) else ""


def _table(result: Balance) -> Table:
    items, by_score = result.measured, result.by_score
    columns = {
        "Item": [each.name for each in items],
        "Kind": [each.subject.family or each.kind for each in items],
    }
    if not by_score or any(each.worth.value for each in items):
        columns["Worth"] = [_points(each.worth, share=True) for each in items]
    if by_score or result.game.is_cooperative or result.game.players == 1:
        columns["In score"] = [_points(each.score, share=False) for each in items]
    if result.base:
        columns["Shift"] = [_shift(result, each) for each in items]
    first = len(columns)
    columns["Early"] = [rate_text(each.early) for each in items]
    columns["Late"] = [rate_text(each.late) for each in items]
    columns[""] = [_REMARKS.get(each.verdict, "") for each in items]
    return Table(list(columns), list(zip(*columns.values(), strict=True)), (first, first + 1))


def _shift(result: Balance, item: Item) -> str:
    if not (shift := result.shifts.get(item.subject)):
        return "new"
    moved = shift.score if result.by_score else shift.worth
    return _points(moved, share=not result.by_score) + " *" * shift.is_real


def _unmeasured(result: Balance) -> Iterator[str]:
    if found := _with(result, "forced"):
        yield f"No worth to measure, since there was never another choice: {_names(found)}."
    absent = _with(result, "not_offered")
    if found := [each for each in absent if each.actions]:
        yield f"Never offered in these games where the player could see it: {_names(found)}."
    if found := [each for each in absent if not each.actions]:
        yield f"No move names {_names(found)}."


def balance_cautions(result: Balance) -> list[str]:
    limit = f"No result within {counted(result.max_moves, 'move')} counts as no win"
    if result.unfinished >= _FEW_UNFINISHED:
        return [f"{limit}, which is so for {result.unfinished:.0%} of the games in free play."]
    found = [each for each in result.items if each.unfinished >= _FEW_UNFINISHED]
    shares = listed([f"{each.unfinished:.0%} without {each.name}" for each in found])
    return [f"{limit}. Of the games, that is {shares}."] * bool(found)


def _method(result: Balance) -> Iterator[str]:
    unit = "its score gets worse" if result.by_score else "its chance of winning falls, in points"
    usual = "" if result.by_score else f" from about {result.chance:.0%}"
    yield (
        f"{'In score' if result.by_score else 'Worth'}: if one seat must do without the item"
        f" whenever it has a choice, how far {unit}{usual}. Early and late: how often it is taken"
        " when offered, in each half of a game."
    )
    pieces = (each for each in result.measured if each.kind == "piece")
    if actions := list(dict.fromkeys(name for each in pieces for name in each.actions)):
        yield f"A piece counts in every move that names it: {listed(actions)}."
    if result.base:
        base = ", ".join(changes(result.base.game.configuration)) or "the base game"
        yield f"Shift: from {base}; a star marks one that is beyond chance."


def _how(result: Balance) -> str:
    agents = ",".join(result.agents if len(set(result.agents)) > 1 else result.agents[:1])
    text = f"{counted(result.games, 'game')} for each item; {agents}"
    if not result.learn:
        return f"{text}; seed {result.seed}. Intervals are at 95%."
    return (
        f"{text}, trained {result.repeats} times; seed {result.seed}. Intervals are at 95%, and"
        " cover the luck of training. Stronger players (--effort) may find a use that these miss."
    )


def balance_text(result: Balance, folder: ReplayFolder | None = None) -> str:
    is_shown = bool(result.measured) and result.unfinished < 1
    return sections(
        _PARTIAL if result.partial else "",
        heading(result.game),
        paragraph(summary(result)),
        paragraph(shift_summary(result)),
        violations_text(result.violations, folder),
        _table(result).text() if is_shown else "",
        "\n".join(map(paragraph, (*_unmeasured(result), *balance_cautions(result)))),
        paragraph(" ".join(_method(result))) if is_shown else "",
        f"{paragraph(_how(result))}\n{assumed_text(result.game)}",
    )


def balance_chart(result: Balance) -> Chart | None:
    if not (items := result.measured):
        return None
    series = {"with the change": [result.merit(each) for each in items]}
    if result.base:
        shifts = (result.shifts.get(each.subject) for each in items)
        series["before"] = [result.merit(each.before) if each else UNKNOWN for each in shifts]
    what = "Loss of score" if result.by_score else "Fall in the chance of winning"
    panel = Panel(f"{what}, for a seat that does without it", series, not result.by_score, mark=0)
    remarks = (_REMARKS.get(each.verdict) for each in items)
    rows = [each.name + f" ({r})" * bool(r) for each, r in zip(items, remarks, strict=True)]
    return interval_chart(rows, panel)


def balance_csv(result: Balance) -> Table:
    figures = ("worth", "score", "taken", "early", "late")
    shifted = ("worth", "score") if result.base else ()
    rows: list[Sequence[Cell]] = []
    for item in result.items:
        shift = result.shifts.get(item.subject)
        estimates = [getattr(item, name) for name in figures]
        estimates += [getattr(shift, name, UNKNOWN) for name in shifted]
        cells = (n for each in estimates for n in each)
        rows.append((item.kind, item.name, item.verdict, item.offered, *cells))
    headers = csv_headers(*figures, *(f"{name}_shift" for name in shifted))
    return Table(("kind", "name", "verdict", "offered", *headers), rows)


def _item_json(result: Balance, item: Item) -> Json:
    figures = ("worth", "score", "taken", "early", "late")
    shift = result.shifts.get(item.subject)
    moved = shift and {
        "worth": estimate_json(shift.worth),
        "score": estimate_json(shift.score),
        "significant": shift.is_real,
    }
    return {
        "kind": item.kind,
        "name": item.name,
        "type": item.subject.family or None,
        "verdict": item.verdict,
        **{name: estimate_json(getattr(item, name)) for name in figures},
        "offered": item.offered,
        "at_random": item.at_random if item.is_measured else None,
        "actions": list(item.actions),
        "seats": [result.game.seats.labels[each] for each in item.seats],
        "adjusted": item.adjusted,
        "unfinished": item.unfinished,
        **({"shift": moved} if result.base else {}),
    }


def balance_json(result: Balance) -> Json:
    return game_json(result.game) | {
        "summary": " ".join(filter(None, (summary(result), shift_summary(result)))),
        "items": [_item_json(result, each) for each in result.items],
        "ranked_by": "score" if result.by_score else "worth",
        "agents": list(result.agents),
        "trainings": result.repeats if result.learn else 0,
        "games": result.games,
        "unfinished": result.unfinished,
        "seed": result.seed,
        "max_moves": result.max_moves,
        "violations": list(map(violation_json, result.violations)),
        "base": result.base and balance_json(result.base),
        "partial": result.partial,
    }
