"""With nothing written for it, a FAQ still answers most of what a spec's own cases ask.

Which entry answers which case is model-labelled.
"""

from pathlib import Path

import pytest

from reports.faqs.editions import Edition
from rulespec import Configuration, load
from tests.support.stripping import stripped
from variants import faq

LOVE_LETTER = Path(__file__).parents[3] / "examples" / "love_letter.rules"

# By case: the entry that answers it, and the words that do.
LOVE_LETTER_ANSWERS = {
    "countess_rule": ("block-countess-hand", "Play the Countess"),
    "guard_guess": ("excluded-guard-guess", "No, you must name something else"),
    "all_shielded": ("no_target-guard", "it has no effect"),
    "baron_tie": ("standoff-baron", "no effect on either player"),
    "prince_on_self": ("oneself-prince", "you must choose yourself"),
    "last_prince": ("empty-deck-prince", "shuffle the burnt pile"),
}
MAGES_ANSWERS = {
    "how_many_bets": ("how_many-bet", "At least 1, and at most 3"),
    "payouts": ("rule-paying", "One bet pays twice the prize"),
    "face_up_or_down": ("eligible-cast_face_down-spell", "While Prismatic Ray is in your"),
    "passing_is_for_the_round": ("pass-pass_round", "skipped until the next round"),
    "dispelled_above_the_limit": ("situation-above-mana-limit", "loses its spells, or is ejected"),
    "undead_reversed": ("card-skeleton", "in reverse"),
    "new_judge": ("card-dimension_door", "Spells already cast stay"),
    "invisibility_is_never_banned": ("exemption-invisibility", "Invisibility is exempt"),
    "confusion_keeps_bans": ("card-confusion", "the bans still hold"),
    "reflection_shields": ("block-reflection-face_up_on", "Imitation or Anti-Magic Field"),
    "alteration_stays_hidden": ("look-face_down_on", "nobody gets to see it"),
    "imitation_needs_two_bets": ("limit-imitate", "A single bet cannot be changed"),
    "amnesia_gives_no_look": ("card-amnesia", "gets no look"),
    "void_round": ("situation-all-ejected", "the round is void and nobody is paid"),
    "printed_power_breaks_tie": ("situation-tie-paying", "greater printed power"),
    "lester_dispels_weak_magic": ("card-lester", "mana of 4 or less"),
    "decks_rebuilt": ("empty-judge_deck", "shuffle the pile of past judges"),
    "prize_doubled_twice": ("ambiguity-double_prize", "four times"),
    "confusion_dispelled": ("ambiguity-dispel_reach", "Yes"),
    "richest_starts": ("new-round", "starts the next round. Each player draws 4 spells"),
    "tie_on_coins": ("tie", "more spells in hand wins. If that is level too, they share"),
    "discard_shows_all": ("look-face_down_on", "if you discard to see every face-down spell"),
    "used_spells_are_reshuffled": ("ambiguity-used_spells_go", "Yes"),
}
BRIBES_ANSWERS = {"bribe": ("rule-pay_any_bribe", "Two coins buy the casting of one banned spell")}


def assert_answered(path, answers, **flags):
    spec = load(path)
    assert not spec.cases() and not spec.game().edges
    found = faq(spec, Configuration.from_flags(**flags), games=20, jobs=1)
    items = Edition(found).items
    for case, (name, words) in answers.items():
        assert not items[name].left_out and words in items[name].answer, case


def cases_of(spec):
    """Those of the rules as shipped, without the tests of details."""
    return {each.name for each in spec.cases() if Path(each.span.file).name != "details.rules"}


def test_love_letter(tmp_path):
    cases = cases_of(load(LOVE_LETTER))
    assert set(LOVE_LETTER_ANSWERS) <= cases and len(LOVE_LETTER_ANSWERS) >= len(cases) / 2
    assert_answered(stripped(LOVE_LETTER, tmp_path), LOVE_LETTER_ANSWERS)


@pytest.mark.slow
def test_cheaty_mages(tmp_path):
    spec = load("cheaty-mages")
    cases, answered = cases_of(spec), MAGES_ANSWERS | BRIBES_ANSWERS
    assert set(answered) <= cases and len(answered) >= len(cases) / 2
    path = stripped(spec.path, tmp_path)
    assert_answered(path, MAGES_ANSWERS, players=3)
    assert_answered(path, BRIBES_ANSWERS, players=3, variants=("bribes",))
