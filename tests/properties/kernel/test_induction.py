"""The kernel takes nothing that search tells it on trust."""

from collections import defaultdict
from random import Random

import pytest

from engines.symbolic.engine import Symbolic
from properties.checker import Checker
from properties.graphs.states import StateGraph
from properties.kernel.exhaustive import walk_proof
from properties.kernel.induction import Earlier, Induction
from properties.kernel.obligations import Fact, Goal, Obligation
from properties.kernel.proofs import Proof
from properties.kernel.safety.proof import Safety
from rulespec import ir, loads
from tests.support.ladder import ladder

ROOM, ORDERED = ir.Check("ensure", "room"), ir.Check("invariant", "ordered")
CLIMBING, FOLLOWING = 0, 1


class Leaning(defaultdict):
    """Every obligation leans on the same."""

    def get(self, key, _):
        return self[key]


def opened(check, *edits, moves=lambda *_: ()):
    induction = Induction(Symbolic(ladder(*edits).game()))
    cells = induction.symbolic.cells
    unknowns = {label: cells.unknowns[address] for address, label in cells.labels.items()}
    return induction, Safety(induction, check, moves, is_partial=False), unknowns


def at_most(induction, unknown, limit):
    formula = induction.terms.at_most(unknown, limit)
    return Leaning(lambda: [Fact(CLIMBING, formula), Fact(FOLLOWING, formula)])


def test_only_the_kernel_makes_a_proof():
    with pytest.raises(TypeError, match="only the kernel"):
        Proof(ladder().game(), ir.FAULTS, "z3", "")


def test_a_proof_of_another_game_is_refused():
    induction, safety, unknowns = opened(ROOM)
    induction.admit(safety.goal, at_most(induction, unknowns["high"], 999998))
    with pytest.raises(AssertionError, match="another game"):
        Checker(spec := ladder(), spec.game(), [ROOM], seed=0).accept(safety.proof())


@pytest.mark.parametrize(("limit", "holds"), [(999998, True), (999997, False), (-1, False)])
def test_a_fact_that_is_leaned_on_must_survive_every_step(limit, holds):
    induction, safety, unknowns = opened(ROOM)
    assert induction.admit(safety.goal, {}) and not safety.proof()
    refused = induction.admit(safety.goal, at_most(induction, unknowns["high"], limit))
    assert (not refused, bool(safety.proof()), bool(induction.shown)) == (holds, holds, holds)


def test_a_query_that_search_saw_fail_counts_only_if_its_hypotheses_hold():
    induction, safety, unknowns = opened(ROOM)
    (obligation,) = safety.goal.obligations
    wishful = induction.terms.equal(unknowns["high"], 0)
    assert induction.queries.query(obligation.bad, wishful).check().status == "impossible"
    assert induction.admit(safety.goal, {}) == obligation
    assert induction.admit(safety.goal, {obligation: [Fact(FOLLOWING, wishful)]})
    assert induction.admit(safety.goal, {obligation: Earlier((Fact(FOLLOWING, wishful),))})
    assert not safety.proof()
    assert not induction.admit(safety.goal, {obligation: Earlier(())}) and safety.proof()


def test_a_fact_may_read_only_the_state():
    induction, *_ = opened(ROOM)
    wish = induction.terms.variable("wish", 0, 1)
    leans = Leaning(lambda: [Fact(CLIMBING, wish), Fact(FOLLOWING, wish)])
    assert induction.admit(Goal([Obligation(FOLLOWING, induction.terms.negate(wish))]), leans)


def test_the_declared_state_is_judged_too():
    edits = (
        ("low: 0..999999 = 0", "low: 0..999999 = 1"),
        ("        end", "        low = 0\n        end"),
    )
    induction, safety, _ = opened(ORDERED, *edits)
    assert not induction.admit(safety.goal, Leaning(lambda: safety.goal.facts))
    assert not safety.proof()


def test_a_move_outside_its_type_is_no_way_out():
    edits = [("        end", "        require low == 7\n        end")]
    induction, safety, _ = opened(
        ir.NEVER_STUCK, *edits, moves=lambda a, _: [(-1,) * len(a.parameters)]
    )
    assert induction.admit(safety.goal, {})


def test_a_walk_proves_only_what_no_step_of_it_violates():
    rules = "players 1\nvar n: 0..2 = 0\nphase going:\n    n += 1\n    if n == 2:\n        end\n"
    spec = loads(rules + "    goto going\ninvariant true_one: n < 3\ninvariant false_one: n < 2")
    graph = StateGraph(Checker(spec, spec.game(), (), seed=0).engine)
    true_one, false_one = (ir.Check("invariant", name) for name in ("true_one", "false_one"))
    assert not walk_proof(graph.grown(2), true_one)
    assert walk_proof(graph.grown(99), true_one) and not walk_proof(graph, false_one)


DEALING = """
game "Dealing"
players 3
pieces Card:
    2 ace
    1 king
zone deck: bag of Card, hidden, full
zone hand[Player]: bag of Card, private
phase dealing by p1:
    action give(card in deck, p: Player): move card from deck to hand[p]
    action burn(card in deck): remove card from deck
    action stop: end
"""


def test_the_shares_of_any_variables_follow_from_the_structure():
    induction = Induction(Symbolic(loads(DEALING).game()))
    symbolic, chance, shares = induction.symbolic, Random(0), set()
    for _ in range(40):
        shares.update(induction.shares(chance.getrandbits(64) & symbolic.cells.mask))
    query = symbolic.solver.query(*symbolic.cells.structure)
    assert len(shares) > 10
    assert {query.check([induction.terms.negate(n)]).status for n in shares} == {"impossible"}


def test_a_share_that_search_made_up_is_refused():
    induction = Induction(Symbolic(loads(DEALING).game()))
    cells, terms = induction.symbolic.cells, induction.terms
    aces = [cells.unknowns[at] for at, label in cells.labels.items() if label.endswith("][ace]")]
    forged = terms.at_most(terms.add(*aces[:2]), 1)
    obligation = Obligation(0, terms.equal(terms.add(*aces[:2]), 2))
    assert induction.queries.query(obligation.bad, forged).check().status == "impossible"
    assert induction.admit(Goal([obligation]), {}) == obligation


@pytest.mark.parametrize("is_conjunct", [True, False])
def test_only_a_conjunct_of_a_premise_may_be_taken_alone(is_conjunct):
    induction, _, unknowns = opened(ROOM)
    terms = induction.terms
    part, other = (terms.at_most(unknowns["high"], 5), terms.equal(unknowns["low"], 0))
    premise = (terms.all if is_conjunct else terms.any)(part, other)
    obligation = Obligation(None, terms.equal(unknowns["high"], 7), [premise])
    assert induction.queries.query(obligation.bad, part).check().status == "impossible"
    assert (induction.admit(Goal([obligation]), {}) is None) == is_conjunct
