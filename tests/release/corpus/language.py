"""What the specs mean: how each is configured, a play of it, and keywords as names."""

import json

from engines import Play
from rulespec import Configuration, InputError, load, loads

GAMES = {
    "fair": ("fair.rules", Configuration()),
    "four": ("fair.rules", Configuration(players=4, options={"loud": False, "cow.points": 7})),
    "free": ("fair.rules", Configuration(players=3, variants=["free"])),
    "house": ("fair.rules", Configuration(variants=["house.rules", "short"])),
    "restful": (
        "fair.rules",
        Configuration(
            variants=["restful"],
            readings={"rest_pay": "paid", "toll": "everybody", "toll_size": "two"},
        ),
    ),
    "typed": ("typed.rules", Configuration()),
}
KEYWORDS = """
about abs action add adjacent after all ambiguity among and answer any assumed at bag because board
bool by case chance conserve count define designer distance down draw each edge end ensure enum
expect face face_up false first for from full game given goto handful hidden highest house implies
in include inert invariant keeps key known labels layer let lowest mark max means measure metric min
most move neighbours next none of old only option or ordinal pass picture pieces play position
previous private public ranking read reading refuse regions remove replace require reset reveal
reversed roll row rule rulebook rulespec say score secret seen set shuffle situation size source
strategy subset sum swap table tally terminates the then times to top true turn type up value var
variant when while wins with witness wording zone
"""
# Each is a word's declarations, an action's name, and what it does to make `total` 2.
ROLES = {
    "variable": ("var {0}: 0..3 = 0", "go", "{0} = 1\n{0} += 1\ntotal = {0}"),
    "zone": ("zone {0}: bag of Card, public, full", "go", "total = {0}[ace]"),
    "value": ("enum Word: other, {0}\nvar word: Word = {0}", "go", "total = 2"),
    "define": ("define {0}(n: 0..1) = n + 1", "go", "total = {0}(1)"),
    "rule": ("rule {0}:\n    total = 2", "go", "{0}"),
    "action": ("", "{0}", "total = 2"),
}
SPEC = """game "Words"
players 1
pieces Card:
    2 ace
var total: 0..3 = 0
{}
phase playing by p1:
    action {}:
        {}
"""


def text(value):
    return json.dumps(value, ensure_ascii=False, sort_keys=True, default=str)


def played(name, path, configuration):
    """Each action in its turn, so that a short play runs them all."""
    play, tried, count = Play(load(path), configuration, manual_chance=True), {}, 0
    while play.odds or play.legal_moves:
        count += 1
        if play.odds:
            odds = {str(outcome): share for outcome, share in play.odds.items()}
            print(name, count, "odds", text(odds))
            play.choose(sorted(play.odds, key=str)[count % len(odds)])
            continue
        moves = sorted(play.legal_moves)
        print(name, count, play.phase, play.actor, "; ".join(moves))
        action = min((move.action for move in moves), key=lambda each: tried.get(each, 0))
        tried[action] = count
        chosen = [move for move in moves if move.action == action]
        play.move(chosen[count % len(chosen)])
        print(name, count, "sums", play.view().get("sums"))
    for seat in (None, "p1"):
        for key, value in play.view(seat).items():
            print(name, "as", seat or "all", "sees", key, text(value))
    print(name, "ends", play.is_over, play.winners, play.scores, [v.check for v in play.violations])


def works(word, role):
    declared, action, body = (part.format(word) for part in ROLES[role])
    try:
        play = Play(loads(SPEC.format(declared, action, body.replace("\n", "\n        "))))
        play.move(action)
    except InputError:
        return False
    return play.view()["total"] == 2


for name, game in GAMES.items():
    played(name, *game)
for word in KEYWORDS.split():
    # The release takes `end`, on a line of its own, for the statement.
    roles = [role for role in ROLES if (word, role) != ("end", "rule")]
    print(word, "can name:", *(role for role in roles if works(word, role)))
