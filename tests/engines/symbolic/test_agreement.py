"""The symbolic engine gives the step that the reference engine gives, in both encodings."""

import random
from itertools import islice

import pytest
from hypothesis import given, settings, strategies

import rulespec
from engines.play.loop import play_out
from engines.reference import Reference
from engines.steps import Fault, Move, Told
from engines.symbolic.engine import Symbolic
from engines.symbolic.smt.encodings import BitVectors, Integers
from engines.symbolic.smt.solver import Solver
from engines.symbolic.smt.traversal import Evaluator, Substitution
from rulespec import catalogue, ir
from rulespec.ir.probes import move_probes, state_probes
from tests.support.generated_specs import specs


def chance_from(rng):
    return lambda odds: odds.at(rng.randrange(odds.total))


def assignment(symbolic, transition, step):
    """Values for the unknowns, such that the transition takes this very step."""
    cells = symbolic.cells
    values = {unknown: cells.value_in(step.before, at) for unknown, at in cells.addresses.items()}
    values |= zip(transition.arguments, step.move.arguments if step.move else (), strict=True)
    waiting = (value for _, value in step.outcomes)

    def value_so_far(variable):
        return values.get(variable, variable.low)

    for outcome in transition.outcomes:
        model = Evaluator(value_so_far)
        if model(outcome.when) and outcome.counts:
            drawn = list(islice(waiting, max(0, model(outcome.value))))
            values |= {count: drawn.count(kind) for kind, count in enumerate(outcome.counts)}
        elif model(outcome.when):
            values[outcome.value] = next(waiting, 0)
    unknowns = symbolic.terms.variables_in(cells.mask | transition.inputs)
    return {each: values.get(each, each.low) for each in unknowns}


def claims(symbolic, transition, step):
    """Formulas that are all true if the engines agree."""
    terms, game = symbolic.terms, symbolic.game

    def breached(check):
        risks = (risk for risk in transition.risks if str(risk.check) == check)
        return terms.any(*(terms.all(r.when, *transition.premises[: r.after]) for r in risks))

    checks = {str(breach.check) for breach in step.breaches}
    for name in game.ensures:
        yield terms.equal(breached(f"ensure:{name}"), int(f"ensure:{name}" in checks))
    later = [symbolic_fault(symbolic, transition, phase) for phase in transition.exits]
    later = terms.all(*transition.premises, terms.any(*later))
    yield terms.equal(terms.any(breached("faults"), later), int(step.fault is not None))
    if step.fault:
        return
    yield from transition.premises
    yield from (terms.equal(e.when, int(p == step.after[0])) for p, e in transition.exits.items())
    after = transition.exits[step.after[ir.PHASE_CELL]].changes
    for at, unknown in symbolic.cells.unknowns.items():
        yield terms.equal(after.get(at, unknown), symbolic.cells.value_in(step.after, at))
    for invariant in game.invariants:
        holds = f"invariant:{invariant.name}" not in checks
        yield terms.equal(symbolic.holds(invariant, after), int(holds))
    asked = [symbolic.evaluate(probe, after) for probe in state_probes(game)]
    for test in move_probes(game, transition.phase, transition.action):
        before = symbolic.state_at(transition.phase)
        asked.append(symbolic.evaluate(test, before, transition.arguments))
    yield terms.equal(terms.any(*(each.faults for each in asked)), int("faults" in checks))


def symbolic_fault(symbolic, transition, phase):
    game, (when, after) = symbolic.game, transition.exits[phase]
    faults = [symbolic.evaluate(each, after).faults for each in game.invariants]
    for seat in range(game.players) if phase == game.over else ():
        faults += [symbolic.evaluate(key, after, [seat]).faults for key in game.standing]
    return symbolic.terms.all(when, symbolic.terms.any(*faults))


def told(transition, model):
    for event in transition.events:
        if model(event.when) and event.channel != "say":
            seats = sum(int(model(sees)) << seat for seat, sees in enumerate(event.audience))
            values = tuple(int(model(value)) for value in event.values)
            subject = getattr(event.node, "subject", None)
            is_row = isinstance(event.node, ir.Show) or isinstance(subject, ir.ZoneRef)
            yield event.channel, seats, tuple(v for v in values if v != ir.NONE or not is_row)


def assert_agreement(symbolic, solvers, step):
    phase, action = step.before[ir.PHASE_CELL], step.move.action if step.move else 0
    transition = symbolic.transitions(phase)[action]
    values, terms = assignment(symbolic, transition, step), symbolic.terms
    agreed = terms.all(*claims(symbolic, transition, step))
    model = Evaluator(values.__getitem__)
    assert all(map(model, symbolic.cells.structure + symbolic.cells.slot_counts))
    assert model(agreed)
    assert Substitution(terms, values, whole=True)(agreed) == 1
    is_told = symbolic.tells and not any(outcome.counts for outcome in transition.outcomes)
    if is_told and not step.fault:
        events = (e for e in step.events if isinstance(e, Told) and e.channel != "ranking")
        assert [*told(transition, model)] == [(e.channel, e.audience, e.values) for e in events]
    pinned = [terms.equal(unknown, value) for unknown, value in values.items()]
    for solver in solvers:
        assert solver.query(*pinned, terms.negate(agreed)).check(patience=4).status == "impossible"


def assert_same_moves(symbolic, engine, state, rng):
    try:
        legal, faults = engine.moves(state), False
    except Fault:
        legal, faults = [], True
    cells = symbolic.cells
    for number, action in enumerate(engine.phase(state).actions):
        tried = [tuple(rng.randint(p.low, p.high) for p in action.procedure.parameters)]
        tried += [move.arguments for move in legal if move.action == number][:3]
        for arguments in tried:
            reading = symbolic.legality(action, {ir.PHASE_CELL: state[0]}, arguments)
            model = Evaluator(lambda variable: cells.value_in(state, cells.addresses[variable]))
            if not faults:
                assert not model(reading.faults)
                assert bool(model(reading.value)) == (Move(number, arguments) in legal)


def scrambled(game, state, rng):
    """A state that no play need reach."""
    cells = list(state)
    for variable in game.variables:
        for at in variable.instances() if variable.base != ir.PHASE_CELL else ():
            cells[variable.cell(at)] = rng.choice(variable.type.values)
    return tuple(cells)


def check_game(game, seed, *, steps, with_z3, tells=True):
    rng, engine = random.Random(seed), Reference(game)
    symbolic = Symbolic(game, tells=tells, single_draws=rng.random() < 0.5 and with_z3 > 0)
    solvers = [Solver(symbolic.terms, [encoding]) for encoding in (Integers, BitVectors)]
    play = play_out(engine, lambda state, seat, moves: rng.choice(moves), chance_from(rng))
    taken = [step for step in islice(play, steps) if step.kind in ("move", "automatic")]
    for step in rng.sample(taken, min(len(taken), 6)):
        state = scrambled(game, step.before, rng)
        if engine.is_automatic(state):
            taken.append(engine.step(state, None, chance_from(rng)))
        elif isinstance(moves := engine.choices(state), list):
            taken.append(engine.step(state, rng.choice(moves), chance_from(rng)))
    rng.shuffle(taken)
    for number, step in enumerate(taken):
        assert_agreement(symbolic, solvers if number < with_z3 else [], step)
        if step.move and number < 10:
            assert_same_moves(symbolic, engine, step.before, rng)
    return len(taken)


@settings(max_examples=25)
@given(specs(), strategies.integers(0, 2**32))
def test_generated_specs(spec, seed):
    check_game(spec.game(), seed, steps=15, with_z3=3)


@pytest.mark.slow
@settings(max_examples=200)
@given(specs(), strategies.integers(2**32, 2**33))
def test_many_generated_specs(spec, seed):
    check_game(spec.game(), seed, steps=20, with_z3=2)


@pytest.mark.slow
@pytest.mark.parametrize("name", catalogue.shipped())
def test_shipped_games(name):
    assert check_game(rulespec.load(name).game(), 1, steps=80, with_z3=0) > 10


SWAPPING = """
players 3
pieces Card:
    3 low, 2 middle, 2 high
zone deck: bag of Card, public, full
zone hand[Player]: bag of Card, public
phase playing by p1:
    action trade(one: Player, other: Player, takes: bool):
        draw up to 2 from deck to hand[one]
        swap hand[one] with hand[other]
        if takes: swap deck with hand[other]
"""


def test_bags_swap_with_one_another_and_with_themselves():
    assert check_game(rulespec.loads(SWAPPING).game(), 1, steps=30, with_z3=3) > 20


DIVISION = """
players 1
var a: -{top}..{top} = 0
var b: -{top}..{top} = 0
var quotient: -{top}..{top} = 0
var remainder: -{top}..{top} = 0
var by_constants: -{top}..{top} + 9 = 0
var product: -{top} * {top}..{top} * {top} = 0
phase working:
    product = a * b
    by_constants = a // -3 + a % -4 + a // 5 + a % 7
    quotient = a // b
    remainder = a % b
    end
"""


@pytest.mark.parametrize("top", [7, 500, 10**20])
@settings(max_examples=25)
@given(data=strategies.data())
def test_division_rounds_down_as_in_python(top, data):
    game = rulespec.loads(DIVISION.format(top=top)).game()
    a, b = (data.draw(strategies.integers(-top, top)) for _ in range(2))
    cells = {variable.name: variable.base for variable in game.variables}
    state = list(game.initial)
    state[cells["a"]], state[cells["b"]] = a, b
    step = Reference(game).step(tuple(state), None, None)
    if b:
        assert (step.after[cells["quotient"]], step.after[cells["remainder"]]) == divmod(a, b)
    else:
        assert step.fault
    symbolic = Symbolic(game)
    assert_agreement(symbolic, [Solver(symbolic.terms, [e]) for e in (Integers, BitVectors)], step)
