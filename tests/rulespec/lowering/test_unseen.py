"""How `unseen action` is written, and where it is refused."""

import pytest

from tests.support.snippets import error_of, game_of, source

PHASE = """
var unseen: 0..2 = 0
phase acting by p1:
    unseen action hide(n: 1..2):
        unseen = n
    action unseen(n: 1..2):
        end
"""


def actions(text, **flags):
    found = game_of(text, **flags).actions
    return {each.name: (each.unseen, [p.secret for p in each.parameters]) for each in found}


def test_its_arguments_are_secret_and_the_word_is_still_a_name():
    assert actions(source(PHASE)) == {"hide": (True, [True]), "unseen": (False, [False])}


@pytest.mark.parametrize(
    ("edit", "unseen"),
    [
        ("add unseen action sneak in acting:\n        pass", ["hide", "sneak"]),
        ("replace unseen action unseen:\n        end", ["hide", "unseen"]),
        ("replace action hide:\n        pass", []),
        ("remove unseen action hide", []),
    ],
)
def test_a_variant_can_change_it(edit, unseen):
    found = actions(source(PHASE, f'variant other "Other":\n    {edit}'), variants=["other"])
    assert [name for name, (is_unseen, _) in found.items() if is_unseen] == unseen


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("unseen action go:\n    end", "an action belongs to a phase"),
        ("phase a:\n    unseen action go:\n        end", "nobody is named to act"),
        (
            "phase a by each p:\n    unseen action go:\n        pass\n    then:\n        end",
            "everybody knows that each player makes this move",
        ),
    ],
)
def test_misuse(text, cause):
    assert cause in error_of(source(text)).cause
