"""A report's chart of what each action and each kind of piece is worth."""

from math import isfinite
from typing import NamedTuple

from reports.html.charts import Bar, bar
from reports.stories.words import Words, capitalised
from reports.summaries.figures import rate_text, value_text
from variants import Balance, Estimate
from variants.experiments.worths import Item

# Of a long list, so many are shown from the top, with any others that have a remark.
_MOST_ROWS = 20


class WorthRow(NamedTuple):
    name: str
    remark: str
    worth: Bar
    early: str
    late: str


class WorthChart(NamedTuple):
    lead: str
    rows: list[WorthRow]


def _name(words: Words, item: Item) -> str:
    for family in (each.family for each in words.game.supplies):
        if family.name == item.subject.family:
            return capitalised(words.value(family, family.numbers[item.name]))
    return capitalised(words.name("action", item.name))


def worth_chart(words: Words, result: Balance | None) -> WorthChart | None:
    """A bar that would point left is empty."""
    if not (result and result.measured and result.unfinished < 1):
        return None
    tr, merits = words.tr, list(map(result.merit, result.measured))
    scale = max([0.0, *(n for each in merits for n in each if isfinite(n))]) or 1
    remarks = {
        "dominates": tr("dominates"),
        "essential": tr("essential"),
        "needless": tr("not missed"),
        "harmful": tr("better without"),
        "never_worth": tr("never worth it"),
    }
    rows = []
    for rank, (item, merit) in enumerate(zip(result.measured, merits, strict=True)):
        if (remark := remarks.get(item.verdict, "")) or rank < _MOST_ROWS:
            text = value_text(merit, share=not result.by_score, signed=True)
            drawn = bar(Estimate(*(max(n, 0) for n in merit)), scale)._replace(text=text)
            rates = rate_text(item.early), rate_text(item.late)
            rows.append(WorthRow(_name(words, item), remark, drawn, *rates))
    is_vague = all(each.verdict == "unclear" for each in result.measured)
    lead = words.sentences(
        tr("These games show no clear difference.") if is_vague else "",
        tr("One player must do without it whenever there is a choice."),
        tr("The bar is how much worse the score gets.")
        if result.by_score
        else tr("The bar is how far that player's chance of winning falls, in points."),
        tr("Thin lines are 95% intervals."),
        tr("Beside it is how often it is taken when offered, in each half of a game."),
        tr("The players were briefly trained, and better ones may find more uses.")
        if result.learn
        else tr("The players moved at random, so this is only a rough guide."),
        tr("The rest are worth less, and are left out.") if len(rows) < len(merits) else "",
    )
    return WorthChart(lead, rows)
