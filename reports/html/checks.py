"""The verdicts and findings of a report's page."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from engines.reference import Reference
from properties.verdicts import CheckReport, Result
from reports.faqs.examples import loop_text
from reports.html.plays import MOST_FRAMES, Examples, Play
from reports.languages.translator import Translator
from reports.stories.breaches import account
from reports.stories.checks import check_question, check_statement, luck_text
from reports.stories.findings import causing_numbers
from reports.stories.leaks import leak_lines
from reports.stories.plays import numbered, step_summary
from reports.stories.words import Words
from reports.summaries.verdict_grids import by_rules, grid, is_case, number_ranges, standing
from rulespec import ir
from variants.grouping import grouped

_LONGEST_LOOP_SHOWN = 24
_STEPS_PRINTED = 3
_LONGEST_STORY = 8
_CHANGES_PRINTED = 4


class Cell(NamedTuple):
    """`card` is the number, from 1, of the card that shows the flaw."""

    standing: str
    text: str
    card: int | None = None


class Row(NamedTuple):
    claim: str
    name: str
    cells: list[Cell]


class Story(NamedTuple):
    """Some steps of a play, each with its number."""

    title: str
    steps: list[tuple[int, str]]


class Card(NamedTuple):
    """`stories` stand in for the example where nobody can step through it, as on paper."""

    standing: str
    title: str
    lines: list[str]
    stories: list[Story]
    example: int | None


def standing_words(tr: Translator) -> dict[str, tuple[str, str]]:
    """Each standing's name, and what it means."""
    return {
        "proved": (tr("proved"), tr("It holds in every game that can be played.")),
        "vacuous": (tr("unreached"), tr("It holds, but no play was seen to put it to the test.")),
        "known": (tr("known flaw"), tr("The rules break it, as was already known.")),
        "changed": (tr("changed"), tr("These rules are not the ones that it was written for.")),
        "open": (tr("open"), tr("No fault was found, but neither was a proof.")),
        "mended": (tr("mended"), tr("It was said to be broken, but it holds.")),
        "violated": (tr("violated"), tr("An example below shows it broken.")),
    }


def _claim(words: Words, report: CheckReport, check: ir.Check) -> str:
    if check.kind != "case":
        return check_statement(words, check)
    cases = report.spec.cases(report.games[0].configuration)
    return words.text({each.name: each.text for each in cases}.get(check.subject, check.subject))


def _is_declared(check: ir.Check) -> bool:
    """The checks that every game has come before those that a spec declares."""
    return bool(check.subject)


def verdict_rows(report: CheckReport, tr: Translator) -> tuple[list[int], list[Row], list[str]]:
    """The player counts, the rows, and the spec's own proved facts, which share one row."""
    facts: dict[str, dict[int, Result]] = {}
    table, names = grid(next(iter(by_rules(report).values()))), standing_words(tr)
    words, rows = Words(report.games[0], tr), []
    changed: Counter[int] = Counter()
    cards = {id(each): n for n, flaw in enumerate(_flaws(report), start=1) for each in flaw}
    for check, results in sorted(table.rows.items(), key=lambda row: _is_declared(row[0])):
        if check.kind == "case" and all(each.changed for each in results.values()):
            changed.update(list(results))
            continue
        cells = [
            Cell(standing(each), names[standing(each)][0], cards.get(id(each)))
            if each
            else Cell("", "")
            for each in map(results.get, table.players)
        ]
        claim = _claim(words, report, check)
        is_own = check.kind in ("invariant", "ensure")
        if is_own and all(standing(each) == "proved" for each in results.values()):
            facts[claim] = results
        else:
            rows.append(Row(claim, str(check), cells))
    held = Counter(players for results in facts.values() for players in results)
    for title, proved in ((tr("Other facts"), held), (tr("Worked examples"), table.cases_proved)):
        counts = (proved[players] for players in table.players)
        cells = [Cell("proved", tr("{count} proved", count=n) if n else "") for n in counts]
        rows += [Row(title, "", cells)] if proved else []
    if changed:
        counts = (changed[players] for players in table.players)
        cells = [Cell("changed", tr("{count} changed", count=n) if n else "") for n in counts]
        rows.append(Row(tr("Worked examples"), "", cells))
    return table.players, rows, list(facts)


def _flaws(report: CheckReport) -> list[list[Result]]:
    """The results that show one flaw, at whichever player counts, go together."""
    shown = (each for each in report.results if each.witness and not each.changed)
    ordered = sorted(shown, key=lambda each: _is_declared(each.check))
    return list(grouped(ordered, lambda each: (each.name, each.known)).values())


def finding_cards(report: CheckReport, examples: Examples, tr: Translator) -> list[Card]:
    return [_card(report, results, examples, tr) for results in _flaws(report)]


def _card(report: CheckReport, results: list[Result], examples: Examples, tr: Translator) -> Card:
    first = results[0]
    assert first.witness
    game, finding = first.game, first.witness.finding
    words, counts = Words(game, tr), number_ranges(each.game.players for each in results)
    has_one_count = len({each.players for each in report.games}) == 1
    if has_one_count:
        opening = tr.used("as the answer to whether a flaw can occur", "Yes.")
    else:
        opening = tr("Yes, with {counts} players.", counts=counts)
    lines = [words.sentences(opening, words.sentence(words.text(first.known)))]
    title = check_question(words, first.check)
    plays, frames = [Play("", game, finding.steps)], MOST_FRAMES
    if finding.twin:
        plays = [Play(tr("One play"), game, finding.steps), Play(tr("Another"), game, finding.twin)]
    if is_case(first):
        title = _claim(words, report, first.check)
        lines, notes = [], [tr("The rules do not give the expected answer.")]
    elif finding.twin and finding.watcher is not None:
        told = leak_lines(words, Reference(game), [p.steps for p in plays], finding.watcher)
        notes = [words.sentences(*map(words.sentence, told))]
    elif finding.loop:
        frames = min(finding.loop, _LONGEST_LOOP_SHOWN)
        luck, *others = {luck_text(tr, each.check, each.needs_luck) for each in results}
        notes = [loop_text(words, finding.loop), *[luck] * bool(luck and not others)]
    else:
        notes = [words.sentence(account(words, finding.breach.cause))]
    example = examples.add(plays, frames=frames) if finding.steps else None
    causes = causing_numbers(words, finding, _STEPS_PRINTED)
    numbers = sorted({*_steps_to_tell(plays, finding.loop), *causes})
    stories = [_story(words, each, numbers, in_detail=not finding.loop) for each in plays]
    return Card(standing(first), title, [*lines, *notes], stories if numbers else [], example)


def _steps_to_tell(plays: Sequence[Play], loop: int) -> list[int]:
    """A short loop whole. Or else the last steps, and the first in which two plays differ."""
    last = loop if 0 < loop <= _LONGEST_STORY else _STEPS_PRINTED
    one, other = numbered(plays[0].steps), numbered(plays[-1].steps)
    apart = [n for n, step in one.items() if n in other and step.after != other[n].after]
    return sorted({*apart[:1], *list(one)[-last:], *list(other)[-last:]})


def _story(words: Words, play: Play, numbers: list[int], *, in_detail: bool) -> Story:
    """Changes are told of the step in which the flaw shows, and of those with no narration."""
    steps, lines = numbered(play.steps), []
    for number in (each for each in numbers if each in steps):
        told = step_summary(words, steps[number])
        is_telling = not told.narration or (in_detail and number == len(steps))
        details = told.details[:_CHANGES_PRINTED] if is_telling else ()
        parts = map(words.sentence, (told.headline, *told.narration, *details))
        lines.append((number, words.sentences(*parts)))
    return Story(play.title, lines)
