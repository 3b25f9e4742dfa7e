"""What every shipped game must contain, judged without playing it."""

from pathlib import Path

import pytest

import rulespec
from engines.reference import Reference
from properties.cases import run_case
from rulespec import Configuration, catalogue, ir
from rulespec.ir.analysis import live_sites

GAMES = list(catalogue.shipped())
DOCS = Path(__file__).parents[2] / "docs" / "games"

# For each game: its player counts, its fewest cases, its variants, and how many readings each
# ambiguity has at least. Scripts use these names, so none of them may go.
PUBLISHED = {
    "barnyard-roundup": (
        range(2, 7),
        10,
        "gentle_crows no_tokens full_deck",
        "offer_mix uneven_crows:3 crow_milestone milestone_again real_animal no_animal:3"
        " empty_offer copycat_in_sets majority_tie crows_to final_crows"
        " scarecrow_use copycat_in_ties claimed_number",
    ),
    "burger-boss": (
        range(3, 6),
        10,
        "open_dice no_managers no_missions",
        "refill:3 last_round:3 grill_salvage spoil_time stacked_meals first_tie must_place"
        " dice_order",
    ),
    "castle-nightingale": (
        range(2, 3),
        40,
        "vase_returns fix_1 fix_1_simple fix_2",
        "fix_scope no_cell dead_end locked_out must_shift idol_claim passage_count jump_over"
        " start_cell equipment_timing after_smoke",
    ),
    "cheaty-mages": (
        range(3, 7),
        10,
        "bribes no_replay",
        "peek_scope bribe_rounds void_refill discard_first bet_count richest_tie double_prize"
        " lawty_limit used_spells_go",
    ),
    "ninja-taisen": (
        range(2, 3),
        10,
        "simulator_rules even_dice short_path",
        "overshoot village_win shogun_moves shogun_carried shogun_tie village_tie chain_order",
    ),
}


@pytest.fixture(scope="module", params=GAMES)
def spec(request):
    return rulespec.load(request.param)


@pytest.mark.slow
def test_everything_compiles_without_a_warning(spec):
    spec.validate()
    assert [str(warning) for warning in spec.warnings()] == []


def test_the_published_names_exist(spec):
    counts, _, variants, ambiguities = PUBLISHED[spec.name]
    assert spec.player_counts() == counts
    assert set(variants.split()) <= {variant.name for variant in spec.variants}
    readings = {each.name: len(each.readings) for each in spec.game().ambiguities}
    for entry in ambiguities.split():
        name, _, fewest = entry.partition(":")
        assert readings.get(name, 0) >= int(fewest or 2), name


def test_every_case_holds_for_every_outcome(spec):
    assert len(spec.cases()) >= PUBLISHED[spec.name][1]
    engines, failed = {}, {}
    for heading in spec.cases():
        game, case = spec.case(heading)
        if game not in engines:
            engines[game] = Reference(game, audit=False)
        run = run_case(engines[game], case)
        if run.failure:
            failed[case.name] = f"line {run.failure.span.line}: {run.failure.message}"
    assert failed == {}


def test_some_case_shows_a_forbidden_move(spec):
    lines = [line for heading in spec.cases() for line in spec.case(heading)[1].script]
    assert any(isinstance(line, ir.Attempt) and not line.legal for line in lines)


def test_every_kind_of_piece_is_conserved(spec):
    game = spec.game()
    conserved = {supply.family.name for supply, _ in game.conserved}
    assert conserved == {supply.family.name for supply in game.supplies}


def test_every_rule_stands_beside_its_source(spec):
    game = spec.game(Configuration(players=spec.player_counts()[-1]))
    sites = [game.sites[number] for number in live_sites(game)]
    bare = {
        site.name
        for site in sites
        if site.kind in ("phase", "action", "rule")
        and not (site.notes.source or site.notes.assumed)
    }
    assert bare == set()


@pytest.mark.parametrize("game", GAMES)
def test_the_page_names_every_ambiguity_and_variant(game):
    spec = rulespec.load(game)
    page = (DOCS / f"{spec.name}.md").read_text(encoding="utf-8")
    names = [each.name for each in (*spec.game().ambiguities, *spec.variants)]
    assert [name for name in names if f"`{name}`" not in page] == []
