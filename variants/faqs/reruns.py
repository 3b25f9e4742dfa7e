"""The examples of a FAQ, run again under other rules."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from engines.chance import CannotComeUp, first_outcome, insisting
from engines.play.replays import outcome_named
from engines.reference import Reference
from engines.steps import Fault, Step
from properties.refusals import cells_behind
from rulespec import Configuration, ir
from rulespec.ir.analysis import live_sites
from variants.faqs.entries import Entry, OtherReading
from variants.faqs.games import Games
from variants.faqs.topics import Topic


def rerun(games: Games, entry: Entry) -> Entry:
    """Runs the last step of a worded topic's example under the plain rules and each reading."""
    topic, game = entry.subject, entry.game
    if not (isinstance(topic, Topic) and topic.is_worded and entry.steps):
        return entry
    *before, step = entry.steps
    others = tuple(
        replace(other, steps=(*before, redone))
        for other in games.other_readings(game)
        if (redone := _again(game, step, games.engine(other.game)))
        and _is_told_otherwise(entry, topic, other.game, redone)
    )
    outdated = bool(topic.notes.answer) and _is_changed(games, topic, game, step)
    return replace(entry, others=others, outdated=outdated)


def _is_changed(games: Games, topic: Topic, game: ir.Game, step: Step) -> bool:
    """Whether this step goes otherwise in the game that the topic's answer was written for."""
    if game.players not in games.spec.player_counts():
        return False
    plain = games.spec.game(Configuration(players=game.players))
    declared = {each.span for each in plain.edges} | {each.span for each in plain.sites}
    if plain is game or topic.span not in declared:
        return False
    redone = _again(game, step, games.engine(plain))
    return redone is None or (redone.after, redone.narration) != (step.after, step.narration)


def _is_told_otherwise(entry: Entry, topic: Topic, other: ir.Game, redone: Step) -> bool:
    """The topic's own lines must differ: a step does much else that a reading may touch."""
    spans = {entry.game.sites[number].span for number in topic.sites}
    if not spans & {other.sites[number].span for number in live_sites(other)}:
        return bool(spans)
    steps = entry.steps[-1], redone
    own, others = ([s.text for s in step.narration if s.span in entry.says] for step in steps)
    return bool(spans & {other.sites[number].span for number in redone.visits}) and own != others


def _layout(game: ir.Game) -> object:
    storage = [(each.name, each.base, each.length) for each in (*game.variables, *game.zones)]
    actions = [
        (phase.name, [(each.name, len(each.procedure.parameters)) for each in phase.actions])
        for phase in game.phases
    ]
    return game.cell_count, storage, actions


def is_laid_out_alike(one: ir.Game, other: ir.Game) -> bool:
    """Whether a state or a move of the one means the same in the other."""
    return _layout(one) == _layout(other)


def _again(game: ir.Game, step: Step, other: Reference) -> Step | None:
    """The same step of `game` under other rules, unless it does not fit them."""
    if step.kind not in ("move", "automatic") or not is_laid_out_alike(game, other.game):
        return None
    names = (odds.family.label(value) for odds, value in step.outcomes)
    chance = insisting(names, first_outcome, outcome_named)
    with suppress(CannotComeUp, Fault):
        if not (step.move and other.refusal(step.before, step.move)):
            return other.step(step.before, step.move, chance)
    return None


def contrasted(engine_of: Callable[[ir.Game], Reference], entry: Entry) -> Entry:
    """Adds what each refusal rests on, and what each other reading allows or has still to come."""
    plays: list[Entry | OtherReading] = [*entry.others, entry]
    grounds = {each: cells_behind(play.game, each) for play in plays for each in play.barred}
    others = (_contrasted(engine_of(each.game), entry, each) for each in entry.others)
    return replace(entry, others=tuple(others), grounds=grounds)


def _contrasted(engine: Reference, entry: Entry, other: OtherReading) -> OtherReading:
    reached = {step.after for step in other.steps}
    for each in (each for each in entry.barred if each.state in reached):
        with suppress(Fault):
            if not engine.refusal(each.state, each.move):
                return replace(other, allows=each)
    if not other.steps or other.steps[-1].ends_play:
        return other
    state, ours = other.steps[-1].after, entry.steps[len(other.steps) - 1 :]
    if engine.is_automatic(state):
        return replace(other, is_midway=True)
    is_shared = any(step.after[ir.PHASE_CELL] == state[ir.PHASE_CELL] for step in ours)
    with suppress(Fault):
        for move in () if is_shared or engine.is_over(state) else engine.moves(state)[:1]:
            return replace(other, next_move=(engine.actor(state) or 0, move))
    return other
