"""What the kernel lets a query assume, or leave out, is held against plain enumeration."""

from itertools import islice, product
from random import Random

import pytest

from engines.reference import Reference
from engines.symbolic.engine import Symbolic
from engines.symbolic.smt.terms import Term
from engines.symbolic.smt.traversal import Evaluator
from properties.graphs.states import StateGraph
from properties.kernel import queries
from properties.kernel.induction import Induction
from properties.kernel.obligations import Goal, Obligation
from tests.support.generated_specs import generated_spec
from tests.support.ladder import ladder
from tests.support.seeds import SEED, seed_for


def formula(terms, unknowns, rng, depth):
    if not depth:
        return terms.at_most(terms.add(*rng.sample(unknowns, rng.randint(1, 2))), rng.randint(0, 2))
    one, other, third = (formula(terms, unknowns, rng, depth - 1) for _ in range(3))
    score = terms.add(terms.choose(one, rng.choice(unknowns), 1), other, rng.choice(unknowns))
    return rng.choice(
        [
            terms.all(one, other),
            terms.any(one, other),
            terms.implies(one, terms.all(other, third)),
            terms.less(rng.randint(1, 4), score),
        ]
    )


@pytest.fixture
def induction():
    return Induction(Symbolic(ladder().game()))


def generated(induction, seed):
    """A formula, and every assignment to its three new variables."""
    rng = Random(seed_for(seed))
    unknowns = [induction.terms.variable("x", 0, 2) for _ in range(3)]
    values = (dict(zip(unknowns, each, strict=True)) for each in product(range(3), repeat=3))
    models = [Evaluator(each.__getitem__) for each in values]
    return formula(induction.terms, unknowns, rng, rng.randint(1, 3)), models


def test_the_parts_of_a_premise_say_just_what_it_does(induction):
    split = 0
    for seed in range(60):
        premise, models = generated(induction, seed)
        parts = induction.premises_of(Obligation(None, 1, [premise]))[1:]
        split += bool(parts)
        for model in models if parts else ():
            assert all(map(model, parts)) == bool(model(premise)), seed
    assert SEED or split > 10


def test_a_blurred_obligation_is_admitted_only_if_nothing_breaks_it(induction, monkeypatch):
    monkeypatch.setattr(queries, "_NARROWEST_BLURRED", 1)
    refuted = 0
    for seed in range(60):
        test, models = generated(induction, seed)
        terms, rng = induction.terms, Random(seed)
        if not isinstance(test, Term):
            continue
        x, y, _ = terms.variables[-3:]
        given = terms.at_most(x, y)
        gain = terms.add(terms.choose(test, 2, 0), x, terms.product(-1, y))
        obligation = Obligation(None, terms.less(rng.randint(0, 2), gain), [given])
        blurred = induction.queries.blurred(obligation.bad)
        is_refuted = induction.queries.query(blurred, given).check().status == "impossible"
        refuted += is_refuted and blurred is not obligation.bad
        holds = not any(model(obligation.bad) and model(given) for model in models)
        assert holds or not is_refuted, seed
        assert (induction.admit(Goal([obligation]), {}) is None) == holds, seed
    assert SEED or refuted > 5


def test_a_blur_that_search_made_up_is_refused(induction):
    terms = induction.terms
    votes = [terms.variable("votes", 0, 1) for _ in range(8)]
    score, wins = terms.variable("score", 0, 9), terms.less(4, terms.add(*votes))
    obligation = Obligation(None, terms.less(9, terms.add(score, wins)))
    blurred = induction.queries.blurred(obligation.bad)
    loses = terms.variables[-1]
    assert blurred.support == score.support | loses.support
    assert induction.queries.query(blurred, loses).check().status == "impossible"
    assert induction.admit(Goal([obligation]), {}) == obligation


@pytest.mark.parametrize("seeds", [range(8), pytest.param(range(8, 80), marks=pytest.mark.slow)])
def test_every_share_holds_in_every_state_that_is_walked(seeds):
    tested = 0
    for seed in map(seed_for, seeds):
        game = generated_spec(rng := Random(seed), small=True).game()
        induction = Induction(Symbolic(game))
        cells = induction.symbolic.cells
        cones = (rng.getrandbits(cells.mask.bit_length()) for _ in range(10))
        shares = {each for cone in cones for each in induction.shares(cone)}
        for state in islice(StateGraph(Reference(game)).grown(150).states, 100):
            model = Evaluator(lambda n, c=cells, s=state: c.value_in(s, c.addresses[n]))
            assert all(map(model, shares)), seed
            tested += len(shares)
    assert SEED or tested > 100
