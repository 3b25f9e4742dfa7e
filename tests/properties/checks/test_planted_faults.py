"""A slip planted in a copy of a shipped game is found, with a short play that replays."""

import pytest

from engines.play import replays
from properties.checking.run import check
from rulespec import Configuration
from tests.support.planting import planted

BARNYARD, BURGER, CASTLE = "barnyard-roundup", "burger-boss", "castle-nightingale"
CHEATY, NINJA = "cheaty-mages", "ninja-taisen"

# The game, its players, the check, the most moves that a shrunk play may have, and the slip.
QUICK = {
    "a lost card": (
        BARNYARD,
        2,
        "conserve:Card",
        3,
        "move laid[a] of a from laid to farm[winner]",
        "remove laid[a] of a from laid",
    ),
    "a crow duplicated by the scarecrow": (
        BARNYARD,
        3,
        "conserve:Card",
        6,
        "move left_over of crow from farm[scarer] to discard",
        "add left_over of crow to discard",
    ),
    "a player with no legal move": (
        BARNYARD,
        3,
        "never_stuck",
        2,
        "    action stay_quiet:\n",
        "    action stay_quiet:\n        require size(tokens[asked]) == 0\n",
    ),
}
SLOW = {
    "a scarecrow that leaves a crow behind": (
        BARNYARD,
        3,
        "ensure:crows_owner_loses_three",
        6,
        "let left_over = 3 - share * takers",
        "let left_over = 0",
    ),
    "a refill from an empty deck": (
        BARNYARD,
        2,
        "faults",
        90,
        "draw up to hand_limit - size(hand[p]) from",
        "draw hand_limit - size(hand[p]) from",
    ),
    "a token that comes back": (
        BARNYARD,
        2,
        "conserve:Token",
        1,
        "move 1 of burglar from tokens[turn] to spent",
        "add 1 of burglar to spent",
    ),
    "a case whose answer has changed": (
        BARNYARD,
        2,
        "case:truth_believed",
        3,
        "let winner = receiver if believed == honest else turn",
        "let winner = turn",
    ),
    "a reshuffle that doubles a card": (
        CHEATY,
        6,
        "conserve:Fighter",
        20,
        "move all from fighter_discard to fighter_deck",
        "move all from fighter_discard to fighter_deck\n    add 1 of goblin to fighter_deck",
    ),
    "a turn that falls to a player who is out": (
        CHEATY,
        3,
        "invariant:passing_is_final",
        8,
        "after turn if not passed[p])",
        "after turn)",
    ),
    "a hand over its limit": (
        CHEATY,
        3,
        "invariant:hands_within_limit",
        8,
        "if size(hand[drawer]) < hand_limit:",
        "if true:",
    ),
    "a spell that is not held": (
        CHEATY,
        3,
        "faults",
        5,
        "move 1 of spell from hand[p] to spell_discard",
        "move 2 of spell from hand[p] to spell_discard",
    ),
    "a payment that reaches nobody": (
        BURGER,
        3,
        "ensure:rent_arrives",
        12,
        "        money[turn] += paid\n",
        "        ensure rent_arrives: paid == 0 or money[turn] > old(money[turn])\n",
    ),
    "a price that is not checked": (
        BURGER,
        3,
        "faults",
        12,
        'require money[turn] >= slot.price else "you cannot pay for it"',
        "require true",
    ),
    "an ingredient thrown away": (
        BURGER,
        3,
        "conserve:Ingredient",
        20,
        "move 1 of goods from storage[turn] to market",
        "remove 1 of goods from storage[turn]",
    ),
    "a fifth worker": (
        BURGER,
        3,
        "invariant:four_workers_at_most",
        120,
        "workers(turn) < 4",
        "workers(turn) < 5",
    ),
    "a ninja that vanishes": (
        NINJA,
        2,
        "conserve:Ninja",
        2,
        "move top(stack[loser][battlefield]) to fallen[loser]",
        "remove 1 of fighter(loser) from stack[loser][battlefield]",
    ),
    "a fight that is forgotten": (
        NINJA,
        2,
        "invariant:no_tile_shared_after_fights",
        6,
        "if any(shared(tile) for tile in 1..tiles):",
        "if false:",
    ),
    "a roll that allows no move": (
        NINJA,
        2,
        "never_stuck",
        120,
        "require has_moved or not can_move",
        "require has_moved",
    ),
    "a step back off the path": (
        NINJA,
        2,
        "faults",
        30,
        "        if battlefield == village(p):",
        "        if false:",
    ),
    "a tile that is lost": (
        CASTLE,
        2,
        "conserve:Tile",
        25,
        "move 1 of tile from resting to rack[samurai]",
        "remove 1 of tile from resting",
    ),
    "a card played twice": (
        CASTLE,
        2,
        "conserve:Card",
        5,
        "move 1 of card from hand[ninja] to played[ninja]",
        "add 1 of card to played[ninja]",
    ),
    "a ninja who may not stop": (
        CASTLE,
        2,
        "never_stuck",
        60,
        "    action freeze:\n",
        "    action freeze:\n        require footsteps > 0\n",
    ),
    "a samurai who rests in the garden": (
        CASTLE,
        2,
        "invariant:never_stops_in_garden",
        25,
        "require strides > 1 else",
        "require strides > 0 else",
    ),
}


@pytest.mark.parametrize(
    "slip",
    [*QUICK, *(pytest.param(name, marks=pytest.mark.slow) for name in SLOW)],
)
def test_a_planted_fault_is_violated_with_a_short_replay(slip, tmp_path):
    game, players, name, most_moves, old, new = (QUICK | SLOW)[slip]
    spec = planted(tmp_path, game, old, new)
    report = check(spec, Configuration(players=players), only=[name], budget=3000, jobs=1)
    (result,) = report.results
    assert (result.verdict, result.known, report.exit_code) == ("violated", None, 1)
    (steps,) = replays.replay(result.witness.replay).plays
    if not name.startswith("case:"):
        assert name in {str(breach.check) for step in steps for breach in step.breaches}
    assert sum(step.kind == "move" for step in steps) <= most_moves
