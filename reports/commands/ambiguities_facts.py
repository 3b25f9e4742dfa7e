"""What is known of one reading, in sentences."""

import math
from collections.abc import Iterator

from reports.commands.listing import changes
from reports.languages.translator import Translator
from reports.stories.breaches import account
from reports.stories.words import Words, place_in_spec
from reports.summaries.figures import number, percent
from reports.summaries.lapses import lapse_lines
from reports.summaries.rulings import current, signature
from variants import Ambiguities, Estimate
from variants.readings.judgements import Judgement
from variants.statistics.totals import ALL_WIN


def share_text(estimate: Estimate) -> str:
    if math.isnan(estimate.value):
        return "?"
    return "<0.1%" if 0 < estimate.value < 0.001 else f"{estimate.value:.1%}"


def _games(tr: Translator, count: int) -> str:
    return tr.plural("{count} game", "{count} games", count)


def winners(tr: Translator, changed: Estimate, parted: Estimate) -> str:
    if math.isnan(changed.value):
        return tr("; none of those can be followed to the end, so their winners cannot be compared")
    if not parted.value:
        return tr(" and changes the winner of {share}", share=percent(changed))
    return tr(
        " and changes the winner of at least {share}, since {parted} cannot be followed to the end",
        share=percent(changed),
        parted=share_text(parted),
    )


def whose_wins(tr: Translator, each: Judgement) -> str:
    if not each.wins_shift:
        return each.game.seats.label(each.seat)
    figure, _ = each.wins_shift
    return figure.name or (tr("all win") if figure == ALL_WIN else tr("all lose"))


def unread(tr: Translator, each: Judgement) -> str:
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
            winners=winners(tr, each.winner_changed, each.games_parted),
        )
    if each.games_affected.value == 0:
        yield tr("A longer search found where they part.")
    if math.isfinite(each.shift.value):
        points, who = number(each.shift, share=True, signed=True), whose_wins(tr, each)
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
            winners=winners(tr, skilled.winner_changed, skilled.games_parted),
        )
        if skilled.win_rate_difference.min_size > 0:
            points = f"{100 * abs(skilled.win_rate_difference.value):.1f}"
            yield tr("Someone's chance of winning moves by {points} points.", points=points)
        if skilled.moves_scores:
            points = f"{skilled.score_difference.value:+.1f}"
            yield tr("Someone's mean score moves by {points}.", points=points)


def cautions_of(tr: Translator, each: Judgement) -> Iterator[str]:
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


def facts_of(words: Words, result: Ambiguities, each: Judgement) -> Iterator[str]:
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
        yield unread(tr, each)
    if each.verdict in ("open", "unread") and each.reading.notes.inert:
        yield tr("The spec says: {reason}.", reason=each.reading.notes.inert)
    if each.verdict == "differs":
        yield from _effects(tr, each)
    yield from cautions_of(tr, each)
    for broken in each.breaks:
        check = broken.name
        if broken.witness:
            breach = broken.witness.finding.breach
            why = breach.message if tr.is_english else account(Words(each.other, tr), breach.cause)
            check = tr("{name}: {text}", name=check, text=why)
        yield tr("It breaks {check}. So it is probably not what the rules mean.", check=check)
