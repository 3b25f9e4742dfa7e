"""What `ambiguities` shows as text."""

import math
from collections import Counter
from collections.abc import Iterator
from textwrap import indent

from reports.commands.ambiguities_facts import (
    cautions_of,
    facts_of,
    share_text,
    unread,
    whose_wins,
    winners,
)
from reports.commands.listing import assumed_text, changes
from reports.commands.simulate import PARTIAL, agents_text
from reports.languages.translator import Translator
from reports.output.documents import ReplayFolder
from reports.output.tables import Cell, Table, paragraph, sections
from reports.stories.divergence import divergence_text
from reports.stories.words import Words
from reports.summaries.figures import percent
from reports.summaries.lapses import lapse_lines
from reports.summaries.proposals import declaring_lines, learn_questions
from reports.summaries.violations import replay_line, violations_text
from variants import Ambiguities
from variants.readings.judgements import Judgement
from variants.readings.pairs import Pair
from variants.readings.skilled import Skilled

# Stories are long, so only those at the top of the ranking are told unasked.
_STORIES = 3
_QUESTIONS = 5


def _winner_share(each: Judgement | Skilled) -> str:
    """Games that cannot be followed may have other winners too."""
    is_least = each.games_parted.value > 0 and math.isfinite(each.winner_changed.value)
    return f"{each.winner_changed.value:.1%}+" if is_least else share_text(each.winner_changed)


def _shift(tr: Translator, each: Judgement) -> str:
    if math.isnan((change := each.shift).value):
        return "?"
    return f"{whose_wins(tr, each)} {100 * change.value:+.1f}" if change.min_size >= 0.001 else "-"


def _table(tr: Translator, result: Ambiguities) -> Table:
    verdicts = {
        "differs": tr("differs"),
        "same": tr("same"),
        "open": tr("open"),
        "unread": tr("unread"),
    }
    has_trained = any(each.skilled for each in result.judgements)
    rows: list[tuple[Cell, ...]] = []
    for each in result.judgements:
        shares = share_text(each.games_affected), _winner_share(each), _shift(tr, each)
        figures = ("", "", "") if each.verdict in ("same", "unread") else shares
        trained = [_winner_share(each.skilled) if each.skilled else ""] * has_trained
        name = each.choice + " *" * bool(each.proposal)
        breaks = ", ".join(broken.name for broken in each.breaks)
        rows.append((name, each.game.players, verdicts[each.verdict], *figures, *trained, breaks))
    headers = [tr("Reading"), tr("Players"), tr("Verdict"), tr("Affected"), tr("Winner")]
    headers += [tr("Win rate"), *[tr("Trained")] * has_trained, tr("Breaks")]
    return Table(headers, rows, right=(1, *range(3, len(headers) - 1)))


def _summary(words: Words, result: Ambiguities) -> str:
    tr, tally = words.tr, Counter[str](each.verdict for each in result.judgements)
    differ, same, open_, unread = (tally[n] for n in ("differs", "same", "open", "unread"))
    parts = [
        differ and tr.plural("{count} changes the game", "{count} change the game", differ),
        same
        and tr.plural(
            "{count} is proved to change nothing", "{count} are proved to change nothing", same
        ),
        open_ and tr.plural("{count} is open", "{count} are open", open_),
        unread and tr.plural("{count} is read by no rule", "{count} are read by no rule", unread),
    ]
    return tr.plural(
        "Of {count} other reading, {parts}.",
        "Of {count} other readings, {parts}.",
        tally.total(),
        parts=words.joined([str(each) for each in parts if each]),
    )


def ambiguities_cautions(result: Ambiguities) -> Iterator[str]:
    tr = Translator()
    for each in result.judgements:
        lines = [unread(tr, each)] if each.verdict == "unread" else cautions_of(tr, each)
        yield from (f"{each.choice}: {line}" for line in lines)
    yield from lapse_lines(result.peeks)


def _entry(
    words: Words, result: Ambiguities, rank: int, each: Judgement, folder: ReplayFolder | None
) -> str:
    tr, question = words.tr, words.text(each.ambiguity.question)
    lines = [
        paragraph(f"{each.choice}: {question}", lead=f"{rank}. ", indent="   "),
        *(
            paragraph(
                f"{reading.name}: {words.reading(each.ambiguity, reading)}",
                lead="   - ",
                indent="     ",
            )
            for reading in (each.default, each.reading)
        ),
        paragraph(words.sentences(*facts_of(words, result, each)), indent="   "),
    ]
    if each.divergence:
        if rank <= _STORIES:
            names = each.default.name, each.reading.name
            lines.append(divergence_text(each.divergence, names, tr))
        lines.append(f"   {replay_line(folder, each.divergence.replay, each.choice, tr=tr)}")
    for broken in each.breaks:
        if broken.witness:
            line = replay_line(folder, broken.witness.replay, broken.name, broken.name, tr)
            lines.append(f"   {line}")
    if each.proposal:
        lines += (indent(line, "   ") for line in declaring_lines(tr, each.proposal))
    return "\n".join(line for line in lines if line.strip())


def _pair(tr: Translator, pair: Pair, folder: ReplayFolder | None) -> str:
    one, other, sampled = pair.alternative.choice, pair.partner.choice, pair.sampled
    text = tr(
        "{one} matters only together with {other}. For {players} players it then affects {share}"
        " of games{winners}.",
        one=one,
        other=other,
        players=pair.divergence.games[0].players,
        share=percent(sampled.games_affected),
        winners=winners(tr, sampled.winners_changed, sampled.games_parted),
    )
    opening = replay_line(folder, pair.divergence.replay, f"{one} {other}", tr=tr)
    return f"{paragraph(text)}\n   {opening}".rstrip()


def _questions(words: Words, result: Ambiguities) -> str:
    tr = words.tr
    if all(each.verdict == "unread" or each.is_answered for each in result.judgements):
        return ""
    if not result.questions:
        return tr("No sound reading changed enough games to be worth a question to the publisher.")
    lines = [tr("Questions worth sending to the publisher")]
    for rank, each in enumerate(result.questions[:_QUESTIONS], start=1):
        notes = each.ambiguity.notes
        lines.append(paragraph(words.text(each.ambiguity.question), lead=f"{rank}. ", indent="   "))
        if notes.source:
            place = f" ({words.text(notes.place)})" if notes.place else ""
            source = tr('Source{place}: "{text}"', place=place, text=words.text(notes.source))
            lines.append(paragraph(source, indent="   "))
    if rest := [each.ambiguity.name for each in result.questions[_QUESTIONS:]]:
        lines.append(paragraph(tr("If you may ask more: {names}.", names=", ".join(rest))))
    return "\n".join(lines)


def _legend(words: Words, result: Ambiguities) -> str:
    tr, has_sides = words.tr, any(each.wins_shift for each in result.judgements)
    legend = tr(
        "Affected: games in which the moves, odds, views or ranking ever differ from the default "
        "reading's. Winner: games that end with other winners, on the same moves and luck; "
        "+ if some cannot be followed that far, and ? if none that differ can. "
        "Win rate: the largest shift for {whom}, in points, where it is clear of chance.",
        whom=tr("a seat, a side or all") if has_sides else tr("a seat"),
    )
    has_more = any(each.divergence for each in result.judgements[_STORIES:])
    return words.sentences(
        legend,
        tr("Trained: the same as Winner, among players who have learned the game.")
        if any(each.skilled for each in result.judgements)
        else "",
        tr("A reading with * was discovered, and is not in the spec.")
        if any(each.proposal for each in result.judgements)
        else "",
        tr("--only NAME tells any one's story.") if has_more else "",
    )


def _discoveries(tr: Translator, result: Ambiguities) -> str:
    if result.tried is None:
        return ""
    if not (found := sum(bool(each.proposal) for each in result.judgements)):
        return tr("No other reading that changes play was discovered.")
    return tr.plural("{count} of them was discovered.", "{count} of them were discovered.", found)


def ambiguities_text(
    result: Ambiguities, tr: Translator | None = None, *, folder: ReplayFolder | None = None
) -> str:
    words = Words(result.game, tr)
    learn_questions(tr := words.tr, result.judgements)
    title = ", ".join([words.text(result.game.title), *changes(result.game.configuration)])
    if not result.judgements:
        nothing = tr("{title}: there are no readings to judge.", title=title)
        return PARTIAL if result.partial else words.sentences(nothing, _discoveries(tr, result))
    games = (game for each in result.judgements for game in (each.game, each.other))
    agents, seed = agents_text(result.agents), result.seed
    method = words.sentences(
        tr("Agents {agents}; seed {seed}. Intervals are at 95%.", agents=agents, seed=seed),
        "" if result.checked else tr("Breaks are only those met in simulation."),
    )
    return sections(
        PARTIAL if result.partial else "",
        paragraph(
            words.sentences(
                words.sentence(title), _summary(words, result), _discoveries(tr, result)
            )
        ),
        violations_text(result.violations, folder, "Under the default readings, the game"),
        _table(tr, result).text(),
        paragraph(_legend(words, result)),
        *(_entry(words, result, *each, folder) for each in enumerate(result.judgements, start=1)),
        *map(paragraph, lapse_lines(result.peeks)),
        *(_pair(tr, each, folder) for each in result.pairs),
        f"{paragraph(method)}\n{assumed_text(*games, tr=tr)}",
        _questions(words, result),
    )
