"""Results that are settled before anybody chooses."""

from collections.abc import Iterator
from math import log

import numpy as np

from engines.agents.uniform import RandomAgent
from engines.simulation.simulator import Ending
from properties.facts.code import Writer, invariant, is_players, the
from properties.facts.kinds import Draft, FixedByDeal, FixedSeat, Found, Line, NoChoiceMatters
from properties.facts.plays import FEWEST_GAMES, Marks, Plays, amounts, declared, state_of
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.syntax import nodes

# The chance that some holding always wins in the sample, though none has a bearing on the result.
_FALSE_ALARMS = 1e-4
_MOST_VALUES = 60
_MOST_TESTS_OF_AN_OPENING = 4
_DEALS_REPLAYED, _GAMES_A_DEAL = 20, 50

# A test with `{}` for a player, and whether it holds, by finished game and seat.
_Test = tuple[str, Marks]


def fixed_results(plays: Plays, writer: Writer) -> Iterator[Draft]:
    game = plays.game
    has_choice = any(
        len(p.actions) > 1 or any(n.parameters for n in p.actions) for p in game.phases
    )
    if not has_choice:
        line = None if game.actions else invariant("no_choice", "actor == none", states=True)
        yield Draft(Found(NoChoiceMatters(0), game.phases[0].span, "read", 0, line), 45)
    if len(plays.finals) < FEWEST_GAMES:
        return
    yield from _seats(plays)
    if (plays.openings != plays.openings[0]).any():
        yield from _holdings(plays, writer)
        if has_choice and _deal_decides(plays):
            p, span = writer.seat, game.phases[0].span
            text = f"phase == over and wins({p}) while {_opening(plays)}"
            check = ir.Check("possible", "anybody_can_win")
            line = Line(f"possible {check.subject} for {p} in Player: {text}", check, False)
            games = _DEALS_REPLAYED * _GAMES_A_DEAL
            yield Draft(Found(NoChoiceMatters(_DEALS_REPLAYED), span, "sampled", games, line), 95)


def _seats(plays: Plays) -> Iterator[Draft]:
    """Games that all win or all lose are the business of the ties, or of too hard a task."""
    game, wins = plays.game, plays.wins
    if wins.all():
        return
    always, never = np.flatnonzero(wins.all(axis=0)), np.flatnonzero(~wins.any(axis=0))
    for seat in (always if len(always) else never)[: 1 if game.is_cooperative else None].tolist():
        name, does = game.seats.label(seat), bool(len(always))
        test = f"phase == over implies {'' if does else 'not '}wins({name})"
        line = invariant(f"{name}_{'always' if does else 'never'}_wins", test, states=True)
        found = Found(FixedSeat(seat, does), game.ranking[0].span, "sampled", len(wins), line)
        yield Draft(found, 100, needs_proof=not wins.any())


def _outcomes(plays: Plays) -> Iterator[tuple[str, Marks]]:
    """With nothing to say who wins, the loser is taken to be whoever is left with no pieces."""
    game = plays.game
    if game.winner or game.loss or the(nodes.Ranking, plays.declarations):
        yield "", plays.wins
        return
    for zone in declared(game):
        if isinstance(zone, ir.Zone) and len(zone.indices) == 1 and is_players(game, zone):
            yield zone.name, amounts(zone, plays.finals) > 0


def _features(plays: Plays) -> Iterator[tuple[_Test, Span]]:
    """What may be true of a player, or of the table, at the opening."""
    game, openings = plays.game, plays.openings
    for each in declared(game):
        if len(each.indices) != is_players(game, each):
            continue
        name = each.name + "[{}]" * len(each.indices)
        cells = np.resize([*map(each.cell, each.instances())], game.players)
        if isinstance(each, ir.Zone):
            for kind, label in enumerate(each.supply.family.labels):
                held = openings[:, cells + each.COUNTS + kind]
                for least in range(int(held.min()) + 1, min(int(held.max()), _MOST_VALUES) + 1):
                    text = f"{label} in {name}" if least == 1 else f"{name}[{label}] >= {least}"
                    yield (text, held >= least), each.span
        elif each.type.family == game.seats and not each.indices:
            yield (f"{name} == {{}}", openings[:, cells] == np.arange(game.players)), each.span
        else:
            for value in np.unique(openings[:, cells])[-_MOST_VALUES:].tolist():
                text = f"{name} == {each.type.family.label(value)}"
                yield (text, openings[:, cells] == value), each.span


def _holdings(plays: Plays, writer: Writer) -> Iterator[Draft]:
    """Only the commonest is told, since the others tend to follow from it."""
    game, features, found = plays.game, [*_features(plays)], []
    groups = [[*range(game.players)], *([seat] for seat in range(game.players))]
    for zone, comes in _outcomes(plays):
        surprise = -np.log(np.maximum(comes.mean(axis=0), 1e-9))
        needed = log(max(1, len(features)) * len(groups) / _FALSE_ALARMS)
        for (holding, holds), span in features:
            sure = [s for s in groups if not (holds[:, s] & ~comes[:, s]).any()]
            for seats in sure:
                games = int(holds[:, seats].any(axis=1).sum())
                if games >= FEWEST_GAMES and holds.sum(axis=0)[seats] @ surprise[seats] > needed:
                    found.append((games, holding, zone, seats, span))
    if not found:
        return
    games, holding, zone, seats, span = max(found, key=lambda each: each[0])
    opening, outcome = _opening(plays), f"size({zone}[{{}}]) > 0" if zone else "wins({})"
    line, *others = (_claim(game.seats.label(n), opening, holding, outcome) for n in seats)
    who = writer.seat if others else game.seats.label(seats[0])
    subject = FixedByDeal(holding.format(who), who, zone, opening)
    yield Draft(Found(subject, span, "sampled", games, line), 90, companions=tuple(others))


def _claim(seat: str, opening: str, holding: str, outcome: str) -> Line:
    """A strategy that allows every move says that no choice or luck can change the outcome."""
    check = ir.Check("strategy", f"{seat}_cannot_lose")
    lines = (
        f'strategy {check.subject} "Any play at all":',
        f"by {seat}",
        f"from {opening} and {holding.format(seat)}",
        f"keeps phase != over or {outcome.format(seat)}",
    )
    return Line("\n    ".join(lines), check, True)


def _opening(plays: Plays) -> str:
    """A test that holds at every opening, and in as few later states as can be."""
    game, openings = plays.game, plays.openings
    phases = [n for n in np.unique(openings[:, ir.PHASE_CELL]).tolist() if n != game.over]
    names = ", ".join(map(game.phase_names.label, phases))
    tests = [f"phase == {names}" if len(phases) == 1 else f"phase in ({names})"]
    later = plays.later[np.isin(plays.later[:, ir.PHASE_CELL], phases)]
    options: dict[str, Marks] = {}
    for each in declared(game):
        columns = zip(amounts(each, openings).T, amounts(each, later).T, strict=True)
        for at, (first, then) in zip(each.instances(), columns, strict=True):
            if (first == (value := int(first[0]))).all():
                text = f"size({each.label(at)}) == {value}"
                if isinstance(each, ir.Variable):
                    text = f"{each.label(at)} == {each.type.family.label(value)}"
                options[text] = then == value
    left = np.ones(len(later), np.bool_)
    while options and len(tests) <= _MOST_TESTS_OF_AN_OPENING:
        best = min(options, key=lambda text: int((options[text] & left).sum()))
        if options[best][left].all():
            break
        tests.append(best)
        left &= options[best]
    return " and ".join(tests)


def _deal_decides(plays: Plays) -> bool:
    """Whether the result varies, but never among the plays from one opening."""
    if (plays.wins == plays.wins[0]).all():
        return False
    results: dict[bytes, bytes] = {}
    for opening, wins in zip(plays.openings, plays.wins, strict=True):
        if results.setdefault(opening.tobytes(), wins.tobytes()) != wins.tobytes():
            return False
    # A result that nearly always comes would pass by chance, so the rarer are tried too.
    _, rare = np.unique(plays.wins, axis=0, return_index=True)
    for number in [*rare.tolist(), *range(_DEALS_REPLAYED)][:_DEALS_REPLAYED]:
        simulator = plays.simulator(RandomAgent(), start=state_of(plays.openings[number]))
        for batch in simulator.batches(range(_GAMES_A_DEAL)):
            ended = batch.wins[batch.endings == Ending.FINISHED]
            if ((ended > 0) != plays.wins[number]).any():
                return False
    return True
