"""Totals that never change, and the parts of them that the end leaves uncounted."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from engines.steps import Fault
from properties.facts.code import Writer, invariant, is_players
from properties.facts.kinds import Conserved, Draft, Found, Line, Uncounted
from properties.facts.plays import Plays, amounts, declared, state_of
from properties.proofs.guesses.equations import relations
from properties.proofs.guesses.quantities import is_numeric
from properties.proofs.samples import Rows
from rulespec import ir
from rulespec.ir.analysis import Code, play_code, traits, walk

# Among fewer, any few numbers happen to make some sum.
_FEWEST_STATES = 8
_MOST_TERMS = 4
_MOST_PHASES_APART = 2


class _Sum(NamedTuple):
    """Of the totals of storages, or of each player's `own`."""

    weights: dict[ir.Storage, int]
    own: bool

    def column(self, states: Rows, players: int) -> Rows:
        parts = [n * _total(each, states, self.own, players) for each, n in self.weights.items()]
        found: Rows = np.sum(parts, axis=0)
        return found


def _total(storage: ir.Storage, states: Rows, own: bool, players: int) -> Rows:
    """With `own`, an entry for each state and seat."""
    values = amounts(storage, states)
    found: Rows = values.reshape(-1, values.shape[1] // (players if own else 1)).sum(axis=1)
    return found


def _read(roots: Iterable[Code]) -> set[ir.Storage]:
    return {read for each in walk(roots) if (read := traits(each).reads)}


def _at_choices(plays: Plays) -> Rows:
    """In a game with none, all states from the first step on."""
    is_choice = plays.has_actor[plays.states[:, ir.PHASE_CELL]]
    return plays.states[is_choice] if is_choice.any() else plays.later


def _sums(plays: Plays) -> list[_Sum]:
    """Those with no negative weight that are the same whenever somebody is to move."""
    game, states = plays.game, _at_choices(plays)
    if len(np.unique(states[:1000], axis=0)) < _FEWEST_STATES:
        return []
    varying = [n for n in declared(game) if is_numeric(n) and np.ptp(amounts(n, states), 0).any()]
    found: dict[frozenset[ir.Storage], _Sum] = {}
    for own in (True, False)[game.players == 1 :]:
        able = [each for each in varying if is_players(game, each) or not own]
        numbers = [n for n in able if isinstance(n, ir.Variable) and n.type.family == ir.NUMBER]
        # Alone, the numbers cannot hide behind the sizes that follow them.
        for among in (numbers, [*numbers, *(n for n in able if isinstance(n, ir.Zone))]):
            matrix = np.array([_total(each, states, own, game.players) for each in among], np.int64)
            for weights in relations(matrix):
                if len({n > 0 for n in weights.values()}) == 1:
                    terms = {among[at]: abs(weights[at]) for at in sorted(weights)}
                    found.setdefault(frozenset(terms), _Sum(terms, own))
    return [each for each in found.values() if any(n in numbers for n in each.weights)]


def totals(plays: Plays, writer: Writer) -> Iterator[Draft]:
    sums = _sums(plays)
    yield from _conserved_pieces(plays)
    asked = [_read([each]) for each in plays.game.invariants]
    for each in sums:
        is_plain = len(each.weights) <= _MOST_TERMS and not _is_a_clock(plays, each)
        if is_plain and not any(each.weights.keys() <= read for read in asked):
            yield _conserved(plays, writer, each)
    yield from _uncounted(plays, writer, sums)


def _is_a_clock(plays: Plays, total: _Sum) -> bool:
    """Such as the round, and the cards that are left: a number that goes with pieces."""
    scored = _read(plays.game.standing)
    has_pieces = any(isinstance(each, ir.Zone) for each in total.weights)
    numbers = (each for each in total.weights if isinstance(each, ir.Variable))
    return has_pieces and (max(total.weights.values()) > 1 or scored.isdisjoint(numbers))


def _conserved(plays: Plays, writer: Writer, total: _Sum) -> Draft:
    game = plays.game
    states = np.concatenate([plays.states, plays.finals, np.array([game.initial])])
    values = total.column(states, game.players).reshape(len(states), -1)
    phases = states[:, ir.PHASE_CELL]
    value = int(total.column(_at_choices(plays), game.players)[0])
    numbers = np.unique(phases[(values != value).any(axis=1)]).tolist()
    apart = [game.phases[n].name if n < game.over else "over" for n in numbers]
    terms = (f"{n} * " * (n > 1) + writer.total(s, own=total.own) for s, n in total.weights.items())
    subject = " + ".join(terms)
    test = f"all({subject} == {value} for {writer.seat} in Player)"
    test = test if total.own else f"{subject} == {value}"
    premises = [f"players == {game.players}"] * (len(plays.spec.player_counts()) > 1)
    is_listable = len(apart) <= _MOST_PHASES_APART and not any("." in each for each in apart)
    premises += [f"phase != {each}" for each in apart] if is_listable else ["actor != none"]
    test = f"{' and '.join(premises)} implies {test}" if premises else test
    first = next(iter(total.weights))
    line = invariant("_and_".join(n.name for n in total.weights) + "_add_up", test, states=True)
    fact = Conserved(subject, value, total.own, tuple(n.removesuffix(".then") for n in apart))
    return Draft(Found(fact, first.span, "sampled", plays.games, line), 30)


def _conserved_pieces(plays: Plays) -> Iterator[Draft]:
    game, states = plays.game, np.concatenate([plays.states, [plays.game.initial]])
    for supply in (n for n in game.supplies if all(n is not each for each, _ in game.conserved)):
        zones = [each for each in game.zones if each.supply is supply]
        starts = np.array(
            [each.cell(at) + each.COUNTS for each in zones for at in each.instances()]
        )
        counts = (states[:, starts + kind].sum(axis=1) for kind in range(len(supply.copies)))
        if zones and all((n == due).all() for n, due in zip(counts, supply.copies, strict=True)):
            name = supply.family.name
            line = Line(f"conserve {name}", ir.Check("conserve", name), True)
            yield Draft(Found(Conserved(name), zones[0].span, "sampled", plays.games, line), 20)


def _uncounted(plays: Plays, writer: Writer, sums: Sequence[_Sum]) -> Iterator[Draft]:
    """One fact for each thing that scores."""
    game, finals, read = plays.game, plays.finals, _read(plays.game.standing)
    for scored in (n for n in declared(game) if n in _read(game.ranking[:1]) and len(finals)):
        sources = dict.fromkeys([*_sharing(plays, scored, sums), *_feeding(plays, scored)])
        left = [n for n in sources if n not in read and _is_left(n, finals)]
        if not left:
            continue
        read |= {*left}
        held = np.sum([amounts(each, finals).sum(axis=1) for each in left], axis=0)
        games = int(np.count_nonzero(held))
        names = tuple(each.name for each in left)
        subject = Uncounted(
            names, scored.name, games, int(held.max()), _upsets(plays, left, scored)
        )
        test = f"phase == over implies {' + '.join(map(writer.total, left))} == 0"
        line = invariant(f"{left[0].name}_is_counted", test, states=False)
        found = Found(subject, left[0].span, "shown", len(finals), line)
        yield Draft(found, 75, state_of(finals[np.flatnonzero(held)[0]]))


def _is_left(storage: ir.Storage, finals: Rows) -> bool:
    """A hand that is mostly left unplayed is meant to be."""
    share = float(amounts(storage, finals).any(axis=1).mean())
    return share > 0 and (storage.visibility == "public" or share < 0.5)


def _is_stock(plays: Plays, storage: ir.Storage) -> bool:
    """A deck, a market or a bank, which is nobody's and is there from the start."""
    if is_players(plays.game, storage):
        return False
    is_board = bool(storage.indices) and storage.visibility == "public"
    if isinstance(storage, ir.Zone):
        is_board &= len(storage.supply.copies) == 1
    return not is_board and bool(amounts(storage, plays.openings).any())


def _sharing(plays: Plays, scored: ir.Storage, sums: Sequence[_Sum]) -> Iterator[ir.Storage]:
    """What makes a constant total with it, to the very end."""
    game = plays.game
    for total in (each for each in sums if scored in each.weights):
        both = np.concatenate([plays.openings, plays.finals])
        if not np.ptp(total.column(both, game.players)) and not game.lowest[0]:
            zones = [n for n in total.weights if isinstance(n, ir.Zone)]
            if all(len(each.supply.copies) == 1 for each in zones):
                yield from (n for n in total.weights if not _is_stock(plays, n))


def _feeding(plays: Plays, scored: ir.Storage) -> Iterator[ir.Storage]:
    """The zones whose pieces go straight to it, unless a rule may turn them into points."""
    game, code = plays.game, [*walk(play_code(plays.game))]
    points, turned = _read(game.standing), set[ir.Storage]()
    for rule in (each for each in code if isinstance(each, ir.Procedure)):
        own = [*walk(rule.body, into_calls=False)]
        if any(isinstance(each, ir.Store) and each.variable in points for each in own):
            reads = (n for n in own if isinstance(n, ir.Size | ir.Count | ir.Piece | ir.Call))
            turned |= _read(reads)
    for each in code:
        if isinstance(each, ir.Move | ir.MoveRun) and each.source and each.target:
            zone = each.source.zone
            is_source = each.target.zone is scored and zone in declared(game) and zone not in turned
            if is_source and not _is_stock(plays, zone):
                yield zone


def _upsets(plays: Plays, left: Sequence[ir.Storage], scored: ir.Storage) -> int | None:
    """None unless it is plain whose the rest is, and where it would go."""
    game, finals = plays.game, plays.finals.copy()
    is_owned = all(is_players(game, each) for each in (*left, scored)) and len(scored.indices) == 1
    if not is_owned or game.players == 1 or (isinstance(scored, ir.Zone) and scored.capacity):
        return None
    width = scored.slots_offset if isinstance(scored, ir.Zone) else 1
    if isinstance(scored, ir.Zone) and not all(isinstance(each, ir.Zone) for each in left):
        return None
    for each in left:
        for at in each.instances():
            source, target = each.cell(at), scored.cell(at[:1])
            finals[:, target : target + width] += finals[:, source : source + width]
    with suppress(Fault):
        winners = (plays.engine.winners(state_of(each)) for each in finals)
        return sum(new != old.winners for new, old in zip(winners, plays.standings, strict=True))
    return None
