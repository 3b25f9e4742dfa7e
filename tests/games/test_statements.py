"""Slips that the shipped games' own checks once missed."""

import pytest

from properties.checker import Checker
from properties.checking.run import check
from rulespec import Configuration, ir
from tests.support.deciders import decide_leaks
from tests.support.planting import planted

SHARING = "takes_crows[p] = p != scarer and (divides or uneven_crows == remainder)"
TO_ONE_RIVAL = SHARING, "takes_crows[p] = p == next(scarer)"
ALL_DISCARDED = SHARING, "takes_crows[p] = false"
WRONG_PICK = "takes_crows[p] = p == rival", "takes_crows[p] = p == next(scarer)"


def slow(*row):
    return pytest.param(*row, marks=pytest.mark.slow)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("slip", "players", "reading"),
    [
        (TO_ONE_RIVAL, 3, "remainder"),
        (TO_ONE_RIVAL, 6, "all_discarded"),
        (ALL_DISCARDED, 2, "remainder"),
        (ALL_DISCARDED, 4, "owner_picks"),
        (WRONG_PICK, 5, "owner_picks"),
    ],
)
def test_a_scared_crow_that_goes_astray_is_found(tmp_path, slip, players, reading):
    spec = planted(tmp_path, "barnyard-roundup", *slip)
    configuration = Configuration.from_flags(players=players, readings=[f"uneven_crows={reading}"])
    (result,) = check(spec, configuration, only=["ensure:crows_shared_evenly"], jobs=1).results
    assert result.verdict == "violated"


def before(line, slip):
    margin = line[: len(line) - len(line.lstrip())]
    return f"\n{line}", f"\n{margin}{slip}\n{line}"


def to_everybody(line):
    return line, line.rpartition(" to ")[0]


BARNYARD, MAGES, CASTLE = "barnyard-roundup", "cheaty-mages", "castle-nightingale"


@pytest.mark.parametrize(
    ("game", "secret", "slip"),
    [
        (BARNYARD, "hands", before("    reveal loot", "reveal hand[victim] to turn")),
        slow(BARNYARD, "hands", before("    reveal laid", "reveal hand[turn]")),
        slow(BARNYARD, "hands", before("        claim = animal", "reveal laid to target")),
        slow(BARNYARD, "hands", before('        say "{p} completes a set', "reveal hand[p]")),
        slow(MAGES, "hands_unseen", before("    let winner = champion", "reveal hand[p1] to p3")),
        slow(MAGES, "hands_unseen", to_everybody("reveal face_down_on[place] to turn")),
        slow(MAGES, "bets_unseen", before("        asked = next(asked)", "reveal places")),
        slow(MAGES, "bets_unseen", before("        bets_shown[p] = b", "reveal backs[p][one]")),
        slow(CASTLE, "vases", to_everybody("reveal vase[n] to ninja")),
        slow(CASTLE, "vases", before("        vase_at[n] = c", "reveal vase[n] to ninja")),
        slow(CASTLE, "blind_pick", before("        reset pick", "reveal pick")),
        slow(CASTLE, "tiles_in_hand", before("        use(tile_back)", "reveal rack[samurai]")),
        slow("burger-boss", "resting_dice", before("        covered[turn][held] =", "reveal face")),
    ],
)
def test_a_reveal_that_the_rules_do_not_make_is_found(tmp_path, game, secret, slip):
    spec, named = planted(tmp_path, game, *slip), ir.Check("secret", secret)
    checker = Checker(spec, spec.game(Configuration()), [named], seed=0)
    # As sampling would find, these games are too large to walk through.
    checker.samples.is_thinned = True
    decide_leaks(checker)
    breach = checker.statuses[named].violation[1].finding.breach
    assert breach.span.text.startswith("reveal")
    assert breach.span.text in slip[1]
