"""Castle Nightingale's FAQ credits the designer with what its source does, and with no more."""

import re

import rulespec
from reports.faqs.standings import standing
from variants.faqs.citations import Basis
from variants.faqs.edits import read_edits
from variants.faqs.entries import Entry
from variants.faqs.games import arises
from variants.faqs.ids import entry_ids
from variants.faqs.readings import ambiguity_entry

SPEC = rulespec.load("castle-nightingale")

# The 18 rulings that the review credits to the designer, in its order, and where each is answered.
RULINGS = {
    "an empty cell has nothing on it": "case-what_is_empty",
    "an open passage is empty": "case-empty_passages",
    "a lidded passage is not empty": "case-empty_passages",
    "a vase may be put on an open passage": "case-vase_on_a_passage",
    "the samurai may shuffle the vases that he looks at": "case-samurai_looks",
    "seized vases go back unseen": "case-confiscation",
    "only a ninja in the castle can be caught": "case-nobody_inside",
    "each equipment tile has its time": "ambiguity-equipment_timing case-too_late_to_break",
    "Broken Vase may return the vase, as a variant": "case-broken_vase_variant",
    "a footprint stays on a passage that a card lids": "case-lid_under_a_footprint",
    "starting on the tile's colour is silent": "case-starting_is_silent",
    "the passage tile works on lidded passages": "case-passage_tile_and_lids",
    "the ninja may use equipment after the floor sings": "case-equipment_after_singing",
    "a vase is stolen even where the floor sings": "case-vase_on_singing_floor",
    "the samurai's cell does not matter for moving": "case-any_cell_of_the_region",
    "starting in the ninja's region is a capture": "case-already_there",
    "vases are safe after a round without a capture": "case-vases_become_safe",
    "two tiles are both safe next round": "case-two_tiles_rest",
}
CREDITED = {name for names in RULINGS.values() for name in names.split()}


def written_entries():
    """The standard game's cases and ambiguities, by id, without the games that `faq` plays."""
    game = SPEC.game()
    asked = [each for each in SPEC.cases() if each.notes.answer and arises(game, each.context)]
    cases = (SPEC.case(each)[1] for each in asked)
    entries = [Entry("case", each, game, Basis(each.span, None, each.notes, ())) for each in cases]
    entries += (ambiguity_entry(game, e, []) for e in game.ambiguities if arises(game, e.context))
    return dict(zip(entry_ids(entries), entries, strict=True))


def test_the_designer_is_credited_with_the_18_rulings_and_nothing_else():
    credited = {name: e for name, e in written_entries().items() if standing(e) == "designer"}
    assert set(credited) == CREDITED
    text = "".join(path.read_text("utf-8") for path in SPEC.path.parent.rglob("*.rules"))
    cited = set(re.findall(r'source "(.*?)".* by designer', text))
    assert cited == {each.basis.notes.source for each in credited.values()}


def test_players_get_each_ruling_under_a_topic():
    edits = read_edits(SPEC)
    listed = {name for group in edits.groups for name in group.ids if not edits.of(name).hide}
    assert listed >= CREDITED


def test_the_reviewers_house_rules_are_credited_to_the_review():
    found = written_entries()
    for name in ("case-last_vase_house_rules", "case-guarding_the_last_vase"):
        notes = found[name].basis.notes
        assert (standing(found[name]), notes.place) == ("stated", "The reviewer's own variants")
        assert notes.authority not in ("rulebook", "designer")
