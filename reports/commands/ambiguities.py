"""What `ambiguities` shows as text."""

import math
from collections import Counter
from collections.abc import Iterator
from textwrap import indent

from reports.commands.listing import assumed_text, changes
from reports.commands.simulate import PARTIAL, agents_text
from reports.languages.translator import Translator
from reports.output.documents import ReplayFolder
from reports.output.tables import Cell, Table, paragraph, sections
from reports.stories.breaches import account
from reports.stories.divergence import divergence_text
from reports.stories.words import Words, place_in_spec
from reports.summaries.figures import number, percent
from reports.summaries.lapses import lapse_lines
from reports.summaries.proposals import declaring_lines, learn_questions
from reports.summaries.rulings import current, signature
from reports.summaries.violations import replay_line, violations_text
from variants import Ambiguities, Estimate
from variants.readings.judgements import Judgement
from variants.readings.pairs import Pair
from variants.readings.skilled import Skilled
from variants.statistics.totals import ALL_WIN

# Stories are long, so only those at the top of the ranking are told unasked.
_STORIES = 3
_QUESTIONS = 5


def _name(each: Judgement) -> str:
    return f"{each.ambiguity.name}={each.reading.name}"


def _share(estimate: Estimate) -> str:
    if math.isnan(estimate.value):
        return "?"
    return "<0.1%" if 0 < estimate.value < 0.001 else f"{estimate.value:.1%}"


def _winner_share(each: Judgement | Skilled) -> str:
    """Games that cannot be followed may have other winners too."""
    is_least = each.games_parted.value > 0 and math.isfinite(each.winner_changed.value)
    return f"{each.winner_changed.value:.1%}+" if is_least else _share(each.winner_changed)


def _games(tr: Translator, count: int) -> str:
    return tr.plural("{count} game", "{count} games", count)


def _winners(tr: Translator, changed: Estimate, parted: Estimate) -> str:
    if math.isnan(changed.value):
        return tr("; none of those can be followed to the end, so their winners cannot be compared")
    if not parted.value:
        return tr(" and changes the winner of {share}", share=percent(changed))
    return tr(
        " and changes the winner of at least {share}, since {parted} cannot be followed to the end",
        share=percent(changed),
        parted=_share(parted),
    )


def _whose(tr: Translator, each: Judgement) -> str:
    if not each.wins_shift:
        return each.game.seats.label(each.seat)
    figure, _ = each.wins_shift
    return figure.name or (tr("all win") if figure == ALL_WIN else tr("all lose"))


def _shift(tr: Translator, each: Judgement) -> str:
    if math.isnan((change := each.shift).value):
        return "?"
    return f"{_whose(tr, each)} {100 * change.value:+.1f}" if change.min_size >= 0.001 else "-"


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
        shares = _share(each.games_affected), _winner_share(each), _shift(tr, each)
        figures = ("", "", "") if each.verdict in ("same", "unread") else shares
        trained = [_winner_share(each.skilled) if each.skilled else ""] * has_trained
        name = _name(each) + " *" * bool(each.proposal)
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


def _unread(tr: Translator, each: Judgement) -> str:
    return tr(
        "No rule reads it, as against the reading in force, so nothing is known of what it changes."
        " Test it where it applies, as in `if {name} == {reading}:`. If only a variant reads it,"
        " give the ambiguity a `with` line.",
        name=each.ambiguity.name,
        reading=each.reading.name,
    )


def _effects(tr: Translator, each: Judgement) -> Iterator[str]:
    if games := each.games - each.unfinished:
        yield tr(
            "Of {games} with {players}, it affects {share}{winners}.",
            games=_games(tr, games),
            players=tr.plural("{count} player", "{count} players", each.game.players),
            share=percent(each.games_affected),
            winners=_winners(tr, each.winner_changed, each.games_parted),
        )
    if each.games_affected.value == 0:
        yield tr("A longer search found where they part.")
    if math.isfinite(each.shift.value):
        points, who = number(each.shift, share=True, signed=True), _whose(tr, each)
        if not each.wins_shift:
            rate = tr("{who}'s win rate", who=who)
        elif each.wins_shift[0].name:
            rate = tr("the wins for {who}", who=who)
        else:
            rate = tr("the chance that {who}", who=who)
        yield tr("Played in full, it moves {rate} by {points} points.", rate=rate, points=points)
    if skilled := each.skilled:
        yield tr(
            "Of {games} among trained players, it affects {share}{winners}.",
            games=_games(tr, skilled.games),
            share=percent(skilled.games_affected),
            winners=_winners(tr, skilled.winner_changed, skilled.games_parted),
        )
        if skilled.win_rate_difference.min_size > 0:
            points = f"{100 * abs(skilled.win_rate_difference.value):.1f}"
            yield tr("Someone's chance of winning moves by {points} points.", points=points)
        if skilled.moves_scores:
            points = f"{skilled.score_difference.value:+.1f}"
            yield tr("Someone's mean score moves by {points}.", points=points)


def _cautions(tr: Translator, each: Judgement) -> Iterator[str]:
    if each.unfinished:
        games = _games(tr, each.unfinished)
        yield tr("The shares leave out {games} that did not finish.", games=games)
    if any(each.unfinished_in_full):
        ours, theirs = each.unfinished_in_full
        yield tr(
            "Of {games} played in full, the win rates leave out {ours} that did not finish under"
            " the default, and {theirs} under this reading.",
            games=_games(tr, each.played),
            ours=f"{ours:,}",
            theirs=f"{theirs:,}",
        )
    yield from lapse_lines(each.lapses)


def ambiguities_cautions(result: Ambiguities) -> Iterator[str]:
    tr = Translator()
    for each in result.judgements:
        lines = [_unread(tr, each)] if each.verdict == "unread" else _cautions(tr, each)
        yield from (f"{_name(each)}: {line}" for line in lines)
    yield from lapse_lines(result.peeks)


def _sameness(words: Words, each: Judgement) -> Iterator[str]:
    tr = words.tr
    for method in dict.fromkeys(each.proofs.values()):
        counts = [n for n, used in each.proofs.items() if used == method]
        why = {
            "identical": tr("the rules come out identical"),
            "exhaustive": tr("every state was visited"),
            "z3": tr("Z3 proved it step by step"),
        }[method]
        yield tr.plural(
            "The same game for {numbers} player: {why}.",
            "The same game for {numbers} players: {why}.",
            max(counts),
            numbers=words.joined([*map(str, counts)]),
            why=why,
        )


def _facts(words: Words, result: Ambiguities, each: Judgement) -> Iterator[str]:
    tr, asked = words.tr, changes(result.game.configuration)
    if each.proposal:
        place, source = place_in_spec(each.proposal.span), words.text(each.ambiguity.notes.source)
        if source:
            yield tr("Discovered at {place}, for “{sentence}”", place=place, sentence=source)
        else:
            yield tr("Discovered at {place}, which quotes no sentence.", place=place)
    if ruling := current(each.ambiguity.rulings):
        yield words.sentence(signature(tr, ruling))
    if arises := [part for part in changes(each.game.configuration) if part not in asked]:
        yield tr("Judged where it arises: {where}.", where=", ".join(arises))
    yield from _sameness(words, each)
    if each.verdict == "open":
        tried = _games(tr, each.games + each.hunted)
        yield tr("No difference in {games}, but no proof that there is none.", games=tried)
    if each.verdict == "unread":
        yield _unread(tr, each)
    if each.verdict in ("open", "unread") and each.reading.notes.inert:
        yield tr("The spec says: {reason}.", reason=each.reading.notes.inert)
    if each.verdict == "differs":
        yield from _effects(tr, each)
    yield from _cautions(tr, each)
    for broken in each.breaks:
        check = broken.name
        if broken.witness:
            breach = broken.witness.finding.breach
            why = breach.message if tr.is_english else account(Words(each.other, tr), breach.cause)
            check = tr("{name}: {text}", name=check, text=why)
        yield tr("It breaks {check}. So it is probably not what the rules mean.", check=check)


def _entry(
    words: Words, result: Ambiguities, rank: int, each: Judgement, folder: ReplayFolder | None
) -> str:
    tr, question = words.tr, words.text(each.ambiguity.question)
    lines = [
        paragraph(f"{_name(each)}: {question}", lead=f"{rank}. ", indent="   "),
        *(
            paragraph(f"{reading.name}: {words.text(reading.text)}", lead="   - ", indent="     ")
            for reading in (each.default, each.reading)
        ),
        paragraph(words.sentences(*_facts(words, result, each)), indent="   "),
    ]
    if each.divergence:
        if rank <= _STORIES:
            names = each.default.name, each.reading.name
            lines.append(divergence_text(each.divergence, names, tr))
        lines.append(f"   {replay_line(folder, each.divergence.replay, _name(each), tr=tr)}")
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
        winners=_winners(tr, sampled.winners_changed, sampled.games_parted),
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
