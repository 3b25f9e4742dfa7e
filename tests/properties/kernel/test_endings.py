"""The kernel refuses a forged argument about how play ends, and takes the true one beside it."""

from random import Random

import pytest

from engines.chance import insisting
from engines.reference import Reference
from engines.symbolic.engine import Symbolic
from engines.symbolic.smt.traversal import Evaluator
from properties.checker import Checker
from properties.kernel.induction import Induction
from properties.kernel.termination import endings, links, luck
from properties.kernel.termination.escapes import Way
from properties.kernel.termination.rankings import Ranking, Rankings, Rule
from properties.termination.proving import halts
from rulespec import ir, loads
from tests.support.proofs import assume
from tests.support.snippets import source

CLIMB = """
var left: 0..9 = 9
var die: 1..3 = 1
phase playing by p1:
    action climb:
        roll die among (1, 2)
        if die == 1:
            left = 9
        elif die == 3 or left == 0:
            end
        else:
            left -= 1
"""
REST = "    action rest:\n        die = 1\n"
SLIDE = """
var tile[0..11]: 0..64 = 0
phase playing by p1:
    action slide(row: 0..2):
        for sweep in 1..3:
            for k in 0..2 if tile[4 * row + k] in (0, tile[4 * row + k + 1]):
                tile[4 * row + k] += tile[4 * row + k + 1]
                tile[4 * row + k + 1] = 1 if sweep == 3 else 0
"""
PLAYING = ("playing",)


class Opened:
    def __init__(self, rules):
        spec = loads(source(rules, "ranking p by 0"))
        self.game = spec.game()
        self.induction = Induction(Symbolic(self.game))
        self.kernel, cells = Rankings(self.induction), self.induction.symbolic.cells
        self.cells = {label: cells.unknowns[address] for address, label in cells.labels.items()}
        checker = Checker(spec, self.game, [], seed=0)
        for check in (ir.FAULTS, ir.NEVER_STUCK):
            assume(checker, check)
        self.halts = halts(checker)

    def admitted(self, check, choice, *rules):
        ranking = Ranking(check, choice, rules)
        if goal := self.kernel.goal(ranking):
            self.induction.admit(goal, {})
        return self.kernel, ranking

    def way(self, move, face, by="left"):
        """The die's faces are its unknown's values."""
        ways = (Way("climb", move, (face,)),)
        return Rule("escape", PLAYING, values=((self.cells[by],),), ways=(ways,))

    def play(self, *moves):
        engine = Reference(self.game)
        steps = [engine.start()]
        for action, outcomes in moves:
            move = engine.moves(steps[-1].after)[action]
            steps.append(engine.step(steps[-1].after, move, insisting(outcomes)))
        return engine, steps


def test_a_ranking_must_hold_of_every_step_and_leave_no_loop():
    for rules, is_finite in ((CLIMB, False), (CLIMB.replace("left = 9", "end"), True)):
        game = Opened(rules)
        level = Rule("level", PLAYING, values=((game.cells["left"],),))
        cut = Rule("cut", PLAYING * 2, "climb")
        for argument in ([], [cut]):
            assert not endings.ranked(*game.admitted(ir.TERMINATES, "nothing", *argument))
        proof = endings.ranked(*game.admitted(ir.TERMINATES, "nothing", level, cut))
        assert bool(proof) == is_finite


@pytest.mark.parametrize(("face", "by"), [(2, "left"), (1, "left"), (3, "left"), (2, "die")])
def test_a_way_out_needs_an_outcome_that_can_come_up_and_gains_ground(face, by):
    game = Opened(CLIMB + REST)
    argument = game.admitted(ir.CAN_END, "moves", game.way((), face, by))
    assert bool(endings.ranked(*argument, game.halts)) == ((face, by) == (2, "left"))
    assert not endings.ranked(*argument, game.halts[:1])


def test_a_way_out_says_nothing_of_termination():
    game = Opened(CLIMB)
    assert not endings.ranked(*game.admitted(ir.TERMINATES, "moves", game.way((), 2)))
    with pytest.raises(ValueError, match="no such rule"):
        game.admitted(ir.TERMINATES, "nothing", game.way((), 2))


def test_luck_is_not_needed_where_a_player_may_rest():
    for rules, is_needed in ((CLIMB, True), (CLIMB + REST, False)):
        game = Opened(rules)
        found = luck.by_ranking(*game.admitted(ir.TERMINATES, "outcomes", game.way(None, 2)))
        assert bool(found and found.is_needed) == is_needed
        assert not luck.by_ranking(*game.admitted(ir.TERMINATES, "moves", game.way((), 2)))
        with pytest.raises(ValueError, match="their own moves"):
            game.admitted(ir.TERMINATES, "outcomes", game.way((), 2))


def test_a_way_to_play_must_be_reached_and_keep_clear_of_the_end():
    game = Opened(CLIMB + REST)
    engine, play = game.play((0, [2]))
    climb, rest = engine.moves(play[-1].after)
    assert luck.by_policy(engine, ir.TERMINATES, play, lambda *_: rest, 100).is_needed is False
    assert not luck.by_policy(engine, ir.TERMINATES, play, lambda *_: climb, 100)
    further = game.play((0, [2]), (0, [2]))[1]
    assert not luck.by_policy(engine, ir.TERMINATES, further[::2], lambda *_: rest, 100)
    at_eight = game.induction.terms.equal(game.cells["left"], 8)
    for test, move, start, is_closed in (
        (at_eight, rest, play, True),
        (at_eight, rest, further, False),
        (at_eight, None, play, False),
        (1, climb, play, False),
    ):
        closed = {0: (test, move)}
        game.induction.admit(luck.staying(game.induction, ir.TERMINATES, closed), {})
        found = luck.by_induction(game.induction, ir.TERMINATES, start, closed, game.halts)
        assert bool(found) == is_closed


@pytest.mark.parametrize("terms_a_cell", [0, 10**6], ids=["by cases", "by cells"])
def test_the_change_in_a_long_sum_is_the_same_however_it_is_said(terms_a_cell, monkeypatch):
    monkeypatch.setattr(links, "_TERMS_A_CELL", terms_a_cell)
    game, rng = Opened(SLIDE), Random(0)
    induction, terms = game.induction, game.induction.terms
    tiles = [cell for label, cell in game.cells.items() if label.startswith("tile")]
    (step,) = induction.symbolic.transitions(0)
    for weights in ([1] * 12, range(1, 13)):
        total = terms.linear(zip(weights, tiles, strict=True))
        said = links.change(induction, step, 0, total, total)
        for _ in range(100):
            values = {each: rng.randrange(3) for each in (*tiles, *step.arguments)}
            read = Evaluator(values.__getitem__)
            assert read(said) == read(induction.after(step, 0)(total)) - read(total)
