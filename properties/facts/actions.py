"""Actions that are never legal, and moves that change nothing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from engines import work
from engines.chance import Stream
from engines.steps import Fault, Move, State, Step, Told, move_text
from properties.facts.code import Writer
from properties.facts.kinds import Draft, Found, IdleMove, Line, NeverLegal
from properties.facts.plays import Plays, declared, state_of
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir.analysis import slots_read, traits, walk
from rulespec.lint.switched_off import sites_in_play
from rulespec.syntax import nodes

_FEWEST_GAMES = 100
_STATES_A_PHASE = 200
_MOVES_AN_ACTION = 4
_BUSY_STEPS_KEPT = 20
_PLACES_TRIED = 4
_WORK = 2 * work.SECOND


def _written(plays: Plays) -> dict[Span, nodes.Rule]:
    every = nodes.with_actions(plays.declarations)
    return {n.span: n for n in every if isinstance(n, nodes.Rule) and n.keyword == "action"}


def never_legal(plays: Plays, writer: Writer) -> Iterator[Draft]:
    """Left out are declining an ask, what is there for other rules, and a phase that no game
    reaches, which `check` lists. Without a proof, it takes many games that came to the phase, and
    no case that plays the action.
    """
    game, written = plays.game, _written(plays)
    sites = (game.sites[n] for n in sorted(sites_in_play(game, plays.declarations)))
    declines = {each.actions[1].procedure.span for each in game.phases if each.may_decline}
    unplayed = {n.span: n for n in sites if n.kind == "action" and not plays.reached[n.span]}
    came = {
        each.procedure.span: max(plays.reached[n.procedure.span] for n in phase.actions)
        for phase in game.phases
        for each in phase.actions
    }
    phases = {each.name for each in plays.declarations if isinstance(each, nodes.Phase)}
    cases = [each for each in plays.declarations if isinstance(each, nodes.Case)]
    elsewhere = _played([each for each in cases if each.context.variants or each.context.settings])
    unplayed = {
        span: site
        for span, site in unplayed.items()
        if span in written.keys() - declines and site.name not in elsewhere
        if came[span] or site.within not in phases
    }
    for others in plays.at_other_counts() if unplayed else ():
        if not (unplayed := {span: unplayed[span] for span in unplayed if not others[span]}):
            break
    for span, site in unplayed.items():
        body = written[span].body
        tests = [n for n, each in enumerate(body, start=1) if isinstance(each, nodes.Require)]
        above = next((each.span for each in body[max(tests, default=0) :]), None)
        name = f"{site.name}_is_never_played"
        name += f"_{span.line}" * (sum(each.name == site.name for each in unplayed.values()) > 1)
        line = Line(f"ensure {name}: false", ir.Check("ensure", name), True, span, above)
        found = Found(NeverLegal(site.name, site.within), span, "sampled", plays.games, line)
        is_weak = site.name in _played(cases) or came[span] < _FEWEST_GAMES
        yield Draft(found, 80, needs_proof=is_weak)


def _played(cases: Sequence[nodes.Case]) -> set[str]:
    return {n.action.name for n in nodes.walk(cases) if isinstance(n, nodes.Attempt) and n.legal}


def idle_moves(plays: Plays, writer: Writer) -> Iterator[Draft]:
    """Passing and declining are idle on purpose, unless they do not even move play on."""
    game, written = plays.game, _written(plays)
    kept = [each for each in declared(game) if not _is_bookkeeping(game, each)]
    material = [each for each in kept if game.labels.get(("var", each.name)) != ("",)]
    for action, steps in _tried(plays).items():
        counters = {each for each in kept if _counts(each, steps)}
        changes = [(each, _changed(kept, each) - counters) for each in steps]
        busy = [(step, changed) for step, changed in changes if changed.intersection(material)]
        idle = [step for step, changed in changes if not changed and _does_nothing(plays, step)]
        void = [step for step in idle if step.after == step.before]
        changed = _cover([each for _, each in busy], material)
        is_pass = not busy or (not action.parameters and len(busy) <= len(idle))
        if not void and (not idle or is_pass or _is_a_choice(game, action, changed[0], idle[0])):
            continue
        step, span = (void or idle)[0], action.procedure.span
        assert step.move
        if span in written and (
            void or any(step.move.arguments) or not _is_ask(plays, step.before)
        ):
            changed = changed or _cover(
                [_changed(declared(game), n) for n in steps], declared(game)
            )
            names = tuple(each.name for each in changed)
            subject = IdleMove(move_text(game, step.before, step.move), names, bool(void))
            line, *others = _must_change(written.pop(span), changed, writer)
            found = Found(subject, span, "shown", plays.games, line)
            sound = tuple(step for step, _ in busy[:_BUSY_STEPS_KEPT])
            yield Draft(found, 70 if void else 55, step, sound, other_places=tuple(others))


def _is_bookkeeping(game: ir.Game, storage: ir.Storage) -> bool:
    """Whose turn it is, where play goes on, or a flag."""
    kinds = game.seats, game.phase_names, ir.TRUTH
    return isinstance(storage, ir.Variable) and not storage.indices and storage.type.family in kinds


def _counts(storage: ir.Storage, steps: Sequence[Step]) -> bool:
    """Whether it only counts these moves, up or down."""
    strides = {each.after[storage.base] - each.before[storage.base] for each in steps}
    return isinstance(storage, ir.Variable) and not storage.indices and strides in ({1}, {-1})


def _changed(storages: Sequence[ir.Storage], step: Step) -> set[ir.Storage]:
    def differs(storage: ir.Storage) -> bool:
        cells = slice(storage.cell_range.start, storage.cell_range.stop)
        piles = storage.piles if isinstance(storage, ir.Zone) else ()
        return step.before[cells] != step.after[cells] or any(map(differs, piles))

    return set(filter(differs, storages))


def _does_nothing(plays: Plays, step: Step) -> bool:
    """Nor does it show or roll anything, end the game, or lead to an ask."""
    game = plays.game
    told = (each for each in step.events if isinstance(each, Told))
    if step.outcomes or not all(game.is_sight(each.span) for each in told):
        return False
    is_asking = plays.engine.is_over(step.after) or _is_ask(plays, step.after)
    return step.after == step.before or not is_asking


def _is_ask(plays: Plays, state: State) -> bool:
    phases = (each.name for each in plays.declarations if isinstance(each, nodes.Phase))
    return plays.engine.phase(state).name not in phases


def _is_a_choice(game: ir.Game, action: ir.Action, changed: ir.Storage, idle: Step) -> bool:
    """To name the same suit or bid again says something, but to stand still does not."""
    if not isinstance(changed, ir.Variable):
        return False
    is_whole_move = idle.before[ir.PHASE_CELL] == idle.after[ir.PHASE_CELL]
    if is_whole_move and any(board.family == changed.type.family for board in game.boards):
        return False
    chosen = {each.slot for each in action.procedure.parameters}
    return (not changed.indices and changed.type.family != ir.NUMBER) or any(
        slots_read(each.value) & chosen
        and all(traits(part).reads is not changed for part in walk([each.value]))
        for each in action.procedure.body
        if isinstance(each, ir.Store) and each.variable is changed
    )


def _tried(plays: Plays) -> dict[ir.Action, list[Step]]:
    """A few moves of each action, from each of some sampled states, a phase at a time."""
    game, engine, found = plays.game, plays.engine, defaultdict[ir.Action, list[Step]](list)
    numbers = {*np.flatnonzero(plays.has_actor).tolist()} - {n.phase for n in game.simultaneous}
    chance = Stream(plays.seed, 0).chance
    for number in sorted(numbers):
        quiet, fair = (n[n[:, ir.PHASE_CELL] == number] for n in (plays.quiet, plays.states))
        quiet = plays.random.permutation(quiet)[: _STATES_A_PHASE // 10]
        rows = np.concatenate([quiet, plays.random.permutation(fair)[:_STATES_A_PHASE]])
        limit = work.meter.work + _WORK // len(numbers)
        for state in map(state_of, plays.random.permutation(rows)):
            moves = defaultdict[int, list[Move]](list)
            with suppress(Fault):
                for move in engine.moves(state):
                    moves[move.action].append(move)
            for which, legal in moves.items():
                for at in plays.random.permutation(len(legal))[:_MOVES_AN_ACTION]:
                    if not (step := engine.step(state, legal[at], chance)).fault:
                        found[game.phases[number].actions[which]].append(step)
            if work.meter.work > limit:
                break
    return found


def _cover(changes: list[set[ir.Storage]], storages: Sequence[ir.Storage]) -> list[ir.Storage]:
    """A few storages, of which each of these steps changes one."""
    found = []
    while changes := [each for each in changes if each.intersection(storages)]:
        found.append(best := max(storages, key=lambda n: sum(n in each for each in changes)))
        changes = [each for each in changes if best not in each]
    return found


def _must_change(action: nodes.Rule, changed: Sequence[ir.Storage], writer: Writer) -> list[Line]:
    """For each place that it may go, from the last up, since a `goto` would skip it."""
    tests = []
    for storage in changed:
        one, loops = writer.each(storage)
        if isinstance(storage, ir.Zone):
            kind = writer.counters[len(storage.indices)]
            one, loops = f"{one}[{kind}]", f"{loops} for {kind} in {storage.supply.family.name}"
        tests.append(f"any({one} != old({one}){loops})" if loops else f"{one} != old({one})")
    places = [None, *(each.span for each in action.body[::-1])]
    is_left = bool(action.body) and isinstance(action.body[-1], nodes.Goto)
    check = ir.Check("ensure", f"{action.name}_does_something")
    text = f"ensure {check.subject}: {' or '.join(tests) or 'false'}"
    return [Line(text, check, False, action.span, n) for n in places[is_left:][:_PLACES_TRIED]]
