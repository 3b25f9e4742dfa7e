"""A game of one choice, to see whom an agent plays for."""

PICK = """
players 3
enum Team: red, blue
var picked: 1..3 = 1
phase picking by p1:
    action pick(n: 1..3):
        picked = n
        end
metric choice = picked
"""
# Only its partner's lead, at 3, makes p1 a winner, though its own score is better elsewhere.
PARTNERS = """
side p = blue if p == p2 else red
ranking p by (2 if picked == 3 else 0) if p == p3 else 1 if p == p2 else -picked
"""
