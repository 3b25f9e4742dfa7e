"""The charts of a report's page: what each reading and each variant changes.

A chart is a list of bars, which the page's own styles draw. Its text can then be translated,
selected and read aloud, and it fits a phone.
"""

from math import ceil, isfinite
from typing import NamedTuple

from reports.stories.results import side_name
from reports.stories.words import Words, capitalised
from reports.summaries.figures import value_text, wins_of
from reports.summaries.metric_tables import figure_of, indexed_metrics
from reports.summaries.rulings import current, signature
from rulespec import ir
from rulespec.spec import Heading
from variants import Comparison, Estimate, Simulation
from variants.readings.judgements import Judgement
from variants.readings.run import Ambiguities
from variants.statistics.estimates import UNKNOWN
from variants.statistics.totals import ALL_LOSE, ALL_WIN, Figure

_NO_FIGURE = "—"
# Of a metric with indices, only the entries that change most are shown.
_MOST_ENTRIES = 4


class Bar(NamedTuple):
    """Positions are percentages of the chart's width: the value, and its interval."""

    text: str
    value: float
    low: float
    high: float


def bar(estimate: Estimate, scale: float = 1) -> Bar:
    ends = (round(100 * min(abs(n) / scale, 1), 1) if isfinite(n) else 0 for n in estimate)
    return Bar(f"{estimate.value:.1%}" if isfinite(estimate.value) else _NO_FIGURE, *ends)


def _mean(run: Simulation, figure: Figure) -> str:
    """With how many of the finished games it rests on, if a metric's faults left some out."""
    value, games = run.estimates[figure].value, run.counts[figure]
    text = f"{value:,.{1 if abs(value) >= 10 else 2}f}" if isfinite(value) else _NO_FIGURE
    return text if games == run.finished else f"{text} (n = {games:,}/{run.finished:,})"


class ReadingRow(NamedTuple):
    question: str
    default: str
    reading: str
    remark: str
    affected: Bar | None
    winner: Bar | None


def reading_row(words: Words, judged: Ambiguities, each: Judgement) -> ReadingRow:
    tr, remarks = words.tr, []
    if ruling := current(each.ambiguity.rulings):
        remarks.append(words.sentence(signature(tr, ruling)))
    if each.verdict == "same":
        remarks.append(tr("Proved to make no difference."))
    elif each.verdict == "unread":
        remarks.append(tr("No rule in the program depends on this, so its effect is unknown."))
    elif each.verdict == "open":
        remarks.append(tr("No game was found in which it matters."))
    elif each.game.players != judged.game.players:
        remarks.append(tr("Counted with {count} players.", count=each.game.players))
    texts = {heading.name: heading.text for heading in judged.spec.variants}
    for name in each.game.configuration.variants:
        if name not in judged.game.configuration.variants:
            remarks.append(tr("Variant: {text}", text=words.sentence(words.text(texts.get(name)))))
    if each.wins_shift and each.shift.min_size > 0:
        points = value_text(each.shift, share=True, signed=True)
        who = _who(words, each.wins_shift[0])
        remarks.append(tr("The largest shift is {points} points ({who}).", who=who, points=points))
    elif not each.wins_shift and each.win_rate_difference.min_size > 0:
        points = value_text(each.win_rate_difference, share=True, signed=True)
        player = words.seat(each.seat)
        remarks.append(
            tr("The win rate of {player} moves by {points} points.", player=player, points=points)
        )
    if each.breaks:
        remarks.append(tr("The rules can break down under this reading."))
    is_counted = each.verdict == "differs"
    return ReadingRow(
        words.text(each.ambiguity.question),
        words.reading(each.ambiguity, each.default),
        words.reading(each.ambiguity, each.reading),
        words.sentences(*remarks),
        bar(each.games_affected) if is_counted else None,
        _winner_bar(each) if is_counted else None,
    )


def _winner_bar(each: Judgement) -> Bar:
    """Games that part have no winners to compare, so the share that is counted is the least."""
    counted = bar(each.winner_changed)
    if not each.games_parted.value > 0:
        return counted
    if each.winner_changed.value > 0:
        return counted._replace(text=f"≥{counted.text}")
    return Bar(_NO_FIGURE, 0, 0, 0)


class VariantChart(NamedTuple):
    """`seats` has each one's win rate without and with the variant. `figures` are the others."""

    title: str
    verdict: str
    seats: list[tuple[str, Bar, Bar, bool]]
    figures: list[tuple[str, str, str, bool]]


def _who(words: Words, figure: Figure) -> str:
    if figure.kind == "side_wins":
        return side_name(words, words.game.rival_sides[figure.name])
    if figure.name:
        return words.seat(words.game.seats.numbers[figure.name])
    return words.tr("everybody wins") if figure == ALL_WIN else words.tr("everybody loses")


def _entry_name(words: Words, entry: ir.Metric) -> str:
    pairs = zip(entry.declared.indices, entry.at, strict=True)
    which = words.listed(words.value(index.family, value) for index, value in pairs)
    return words.tr("{thing} ({which})", thing=words.text(entry.text), which=which)


def variant_chart(words: Words, heading: Heading, result: Comparison) -> VariantChart:
    tr, base, variant = words.tr, result.base, result.variant
    runs = base, variant
    wins = wins_of([run.game for run in runs], dict.fromkeys([*base.estimates, *variant.estimates]))
    wins += [ALL_LOSE] * (ALL_LOSE in base.estimates and ALL_WIN not in wins)
    rates = {figure: [run.estimates.get(figure, UNKNOWN) for run in runs] for figure in wins}
    highs = [each.high for pair in rates.values() for each in pair if isfinite(each.high)]
    scale = ceil(max(highs, default=1) * 4) / 4 or 1
    seats = []
    for figure, (old, new) in rates.items():
        named = words if figure in base.estimates else Words(variant.game, tr)
        name = capitalised(_who(named, figure))
        seats.append((name, bar(old, scale), bar(new, scale), figure in result.real))
    names = {Figure("moves"): tr("Moves in a game")}
    names |= {figure_of(each): words.text(each.text) for each in base.game.metrics if not each.at}
    for entries in indexed_metrics(base.game):
        real = [each for each in entries if figure_of(each) in result.real and each.text]
        real.sort(key=lambda each: -abs(result.difference.metrics[each.name].value))
        names |= {figure_of(each): _entry_name(words, each) for each in real[:_MOST_ENTRIES]}
    figures = [
        (name, _mean(base, figure), _mean(variant, figure), figure in result.real)
        for figure, name in names.items()
        if name and figure in variant.estimates and figure in base.estimates
    ]
    broken = [each for each in result.violations if each.is_failure]
    own = [each for each in broken if each.name not in result.inherited]
    if any(each.check == ir.NEVER_STUCK for each in own):
        verdict = tr("Under this variant, a player can be left with no legal move.")
    elif own:
        verdict = tr("The rules can break down under this variant.")
    elif not (base.finished and variant.finished):
        verdict = ""
    elif ALL_WIN in wins and ALL_WIN in result.real:
        is_easier = result.difference.estimates[ALL_WIN].value > 0
        verdict = tr("It makes the game easier.") if is_easier else tr("It makes the game harder.")
    elif any(row[-1] for row in seats):
        verdict = tr("It changes who tends to win.")
    elif any(row[-1] for row in figures):
        verdict = tr("It changes the game, but not measurably who wins.")
    else:
        verdict = tr("These games show no clear difference.")
    title = words.text(heading.text) or capitalised(words.name("variant", heading.name))
    return VariantChart(title, words.sentences(verdict, _unfinished(words, result)), seats, figures)


def _unfinished(words: Words, result: Comparison) -> str:
    base, variant = (each.games - each.finished for each in (result.base, result.variant))
    if not (base or variant):
        return ""
    return words.tr(
        "Games that did not finish are left out: {base} standard, and {variant} with the variant.",
        base=f"{base:,}",
        variant=f"{variant:,}",
    )
