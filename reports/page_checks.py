"""The verdicts and findings of a report's page."""

from collections import Counter
from typing import NamedTuple

from engines.reference import Reference
from properties.verdicts import CheckReport, Result
from reports.examples import MOST_FRAMES, Examples, Play
from reports.illustrations import loop_text
from reports.languages import Translator
from reports.leaks import leak_lines
from reports.questions import check_question
from reports.stories import beat
from reports.verdict_grids import by_rules, grid, is_case, number_ranges, standing
from reports.words import Words, capitalised

_LONGEST_LOOP_SHOWN = 24
_STEPS_PRINTED = 3


class Cell(NamedTuple):
    standing: str
    text: str


class Row(NamedTuple):
    claim: str
    name: str
    cells: list[Cell]


class Card(NamedTuple):
    """`story` stands in for the example where nobody can step through it, as on paper."""

    standing: str
    title: str
    lines: list[str]
    story: list[str]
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


def _claim(words: Words, result: Result, questions: dict[str, str]) -> str:
    tr = words.tr
    kind, _, name = result.name.partition(":")
    if kind == "case":
        return words.text(questions.get(name, name))
    if name:
        claim = words.name("check", name)
        plans = {each.name: each.text for each in words.game.strategies if kind == "strategy"}
        claim = words.text(plans.get(name)) or claim
        claims = {
            "conserve": tr("No piece is lost or duplicated ({claim})", claim=claim),
            "secret": tr("A secret is kept ({claim})", claim=claim),
            "terminates": tr("Play moves on ({claim})", claim=claim),
            "strategy": tr("A strategy works ({claim})", claim=claim),
        }
        return claims.get(kind) or capitalised(claim)
    return {
        "faults": tr("The rules never ask for the impossible"),
        "never_stuck": tr("Whoever is to act has a legal move"),
        "no_leak": tr("Nothing hidden leaks out"),
        "terminates": tr("Every game comes to an end"),
        "can_end": tr("An end can always be reached"),
    }[kind]


def _questions(report: CheckReport) -> dict[str, str]:
    return {each.name: each.text for each in report.spec.cases(report.games[0].configuration)}


def verdict_rows(report: CheckReport, tr: Translator) -> tuple[list[int], list[Row], list[str]]:
    """The player counts, the rows, and the spec's own proved facts, which share one row."""
    facts: dict[str, dict[int, Result]] = {}
    table, names = grid(next(iter(by_rules(report).values()))), standing_words(tr)
    words, questions, rows = Words(report.games[0], tr), _questions(report), []
    changed: Counter[int] = Counter()
    # The checks that every game has come first.
    for name, results in sorted(table.rows.items(), key=lambda row: ":" in row[0]):
        if name.startswith("case:") and all(each.changed for each in results.values()):
            changed.update(list(results))
            continue
        found = (standing(results[n]) if n in results else "" for n in table.players)
        cells = [Cell(each, names[each][0] if each else "") for each in found]
        claim = _claim(words, next(iter(results.values())), questions)
        is_own = name.startswith(("invariant:", "ensure:"))
        if is_own and all(standing(each) == "proved" for each in results.values()):
            facts[claim] = results
        else:
            rows.append(Row(claim, name, cells))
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


def finding_cards(report: CheckReport, examples: Examples, tr: Translator) -> list[Card]:
    groups: dict[object, list[Result]] = {}
    for result in report.results:
        if result.witness and not result.changed:
            groups.setdefault((result.name, result.known), []).append(result)
    return [_card(report, results, examples, tr) for results in groups.values()]


def _card(report: CheckReport, results: list[Result], examples: Examples, tr: Translator) -> Card:
    first = results[0]
    assert first.witness
    game, finding = first.game, first.witness.finding
    words, counts = Words(game, tr), number_ranges(each.game.players for each in results)
    lines = [
        tr("Yes, with {counts} players.", counts=counts),
        words.sentence(words.text(first.known)),
    ]
    title = check_question(words, first.name)
    if is_case(first):
        title = _claim(words, first, _questions(report))
        lines = [tr("The rules do not give the expected answer.")]
    plays, notes, frames = [Play("", game, finding.steps)], [], MOST_FRAMES
    if finding.twin:
        plays = [Play(tr("One play"), game, finding.steps), Play(tr("Another"), game, finding.twin)]
    if finding.twin and finding.watcher is not None:
        notes = leak_lines(words, Reference(game), [p.steps for p in plays], finding.watcher)
    elif finding.loop:
        frames = min(finding.loop, _LONGEST_LOOP_SHOWN)
        notes = [loop_text(words, finding.loop)]
    else:
        notes = [words.sentence(words.message(finding.breach.message))]
    told = (beat(words, step) for step in finding.steps[-_STEPS_PRINTED:] if step.kind != "start")
    story = [words.sentences(*map(words.sentence, (b.headline, *b.narration))) for b in told]
    example = examples.add(plays, notes=notes, frames=frames) if finding.steps else None
    return Card(
        standing(first),
        title,
        [words.sentences(*lines), *notes],
        story,
        example,
    )
