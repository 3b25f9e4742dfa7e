"""Each ambiguity as a question of the FAQ, with a play on which its readings part."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from engines.reference import Reference
from engines.steps import Fault
from properties.refusals import Barred, barred
from rulespec import Configuration, Spec, ir, patches
from rulespec.provenance import Notes
from variants.faqs.citations import Basis
from variants.faqs.entries import Entry, Frequency, OtherReading, Ruled
from variants.faqs.games import arises
from variants.faqs.reruns import is_laid_out_alike
from variants.grouping import grouped
from variants.readings.alternatives import alternatives
from variants.readings.divergence import Divergence
from variants.readings.judgements import Judge, Judgement
from variants.readings.skilled import Trainer
from variants.runs.workers import Workers

# As for any step: to change the winner counts for three more than merely to come up.
_WINNER_WEIGHT = 3
# A frequency is told to one figure, for which more games would do nothing.
_FOLLOWED_GAMES = 2000
_TRAINED_GAMES = 300


def quick_judgements(
    spec: Spec, configuration: Configuration, workers: Workers, trainer: Trainer | None
) -> list[Judgement]:
    """What `ambiguities` finds by following games, without its proofs, pairs and win rates."""
    game, plan = spec.game(configuration), workers.plan
    in_force = {each.name for each in game.ambiguities if arises(game, each.context)}
    found = [d for d in alternatives(spec, configuration, (), []) if d.ambiguity.name in in_force]
    # Each reading gets the games that it can afford, and no more than were asked for.
    most = plan.games or _FOLLOWED_GAMES
    judges = [Judge(spec, each, replace(plan, games=None), most) for each in found]
    judgements = []
    for judge in workers.staged(judges):
        for search in judge.unsettled():
            search.sample(workers)
            if not search.divergence:
                search.hunt(workers)
        skilled = None
        if trainer and judge.has_diverged:
            skilled = trainer.measure(judge.deciding(), followed_games=min(most, _TRAINED_GAMES))
        judgements.append(replace(judge.judgement(), skilled=skilled))
    if workers.interrupted:
        raise KeyboardInterrupt
    return judgements


def ambiguity_entries(game: ir.Game, judgements: Sequence[Judgement]) -> Iterator[Entry]:
    for ambiguity in game.ambiguities:
        if arises(game, ambiguity.context):
            own = [each for each in judgements if each.ambiguity.name == ambiguity.name]
            yield ambiguity_entry(game, ambiguity, own)


def ruling_entries(spec: Spec, game: ir.Game) -> Iterator[Entry]:
    """Those that answer a question of their own."""
    asked = {each.name for each in game.ambiguities}
    rulings = patches.rulings(patches.apply(spec.declarations, game.configuration).declarations)
    own = (each for each in rulings if each.question and each.answer and each.name not in asked)
    for found in grouped(own, lambda each: each.name).values():
        basis = Basis(found[-1].span, None, Notes(), ())
        yield Entry("ruling", Ruled(found[-1].question, tuple(found)), game, basis)


def ambiguity_entry(game: ir.Game, ambiguity: ir.Ambiguity, own: Sequence[Judgement]) -> Entry:
    """The example is of the reading that differs most often."""
    reading = ambiguity.readings[ambiguity.chosen]
    sourced = next((each for each in (ambiguity.notes, reading.notes) if each.source), Notes())
    assumed = tuple(filter(None, (ambiguity.notes.assumed, reading.notes.assumed)))
    pairs = [(each, _other_reading(each)) for each in own]
    pairs.sort(key=lambda pair: (not pair[0].divergence, -_share(pair[1])))
    basis, others = Basis(ambiguity.span, None, sourced, assumed), [a for _, a in pairs]
    frequency = others[0].frequency if others else None
    entry = Entry("ambiguity", ambiguity, game, basis, frequency, others=tuple(others))
    if not pairs or not (divergence := pairs[0][0].divergence):
        return entry
    return replace(
        entry,
        game=divergence.games[0],
        weight=_share(others[0]) + _WINNER_WEIGHT * pairs[0][0].effect,
        steps=tuple(divergence.plays[0]),
        shared=divergence.shared,
        barred=_barred(divergence, 0),
    )


def _share(other: OtherReading) -> float:
    return other.frequency.share if other.frequency else 0


def _barred(divergence: Divergence, side: int) -> tuple[Barred, ...]:
    """The move that only the other reading allows, where the two part over their moves."""
    move, steps = divergence.difference.only[1 - side], divergence.plays[side]
    if move is None or not is_laid_out_alike(*divergence.games):
        return ()
    state = steps[min(divergence.shared, len(steps)) - 1].after
    with suppress(Fault):
        return tuple(filter(None, [barred(Reference(divergence.games[side]), state, move)]))
    return ()


def _other_reading(judged: Judgement) -> OtherReading:
    games, divergence = judged.games - judged.unfinished, judged.divergence
    hits = round(judged.games_affected.value * games) if games else 0
    players, trained = judged.game.players, None
    if skilled := judged.skilled:
        met = round(skilled.games_affected.value * skilled.games)
        trained = Frequency(met, skilled.games, players, (skilled.agent,) * players)
    return OtherReading(
        judged.ambiguity,
        judged.reading,
        judged.other,
        tuple(divergence.plays[1]) if divergence else (),
        _barred(divergence, 1) if divergence else (),
        Frequency(hits, games, players, trained=trained) if games else None,
        is_same=judged.verdict == "same",
    )
