import random
from itertools import islice
from pathlib import Path

import pytest

from engines.play.loop import random_play
from engines.reference import Reference
from rulespec import Configuration, InputError, load, loads
from rulespec.diagnostics import Span
from rulespec.slips import wording
from rulespec.slips.generator import slips_of
from rulespec.slips.slip import KINDS
from rulespec.slips.switches import Switched
from rulespec.syntax import nodes
from rulespec.syntax.parsing.expressions import parse_fragment
from tests.support.generated_specs import generated_spec
from tests.support.seeds import seed_for

EXAMPLES = Path(__file__).parents[3] / "examples"
MARKET = """
game "Market"
players 2..3
pieces Card(cost: 1..3):
    3 apple(cost=1)
    3 pear(cost=2)
zone deck: bag of Card, hidden, full
zone hand[Player]: bag of Card, private
zone stall[Player]: bag of Card, public
zone bin: bag of Card, public
var turn: Player = p1
var coins[Player]: 0..20 = 2
option fee: 0..3 = 1
ambiguity tax "Is there a tax?":
    reading free "No"
    reading taxed "Yes"
define is_rich(p: Player) = coins[p] >= 4
define only_checked = size(bin) > 1
rule only_in_cases:
    coins[p1] = 7
phase buying by turn:
    action buy:
        require coins[turn] >= fee and not is_rich(turn) else "no"
        draw 1 from deck to hand[turn]
        reveal hand[turn] to next(turn)
        coins[turn] -= fee
        if tax == taxed:
            coins[turn] = 11
        let told = coins[turn] + 12
        say "{told}"
        if size(deck) == 0 or all(is_rich(p) for p in Player): end
        turn = next(turn)
    action sell(secret card in hand[turn]):
        ask next(turn) to haggle or decline:
            coins[turn] += 1
        move card from hand[turn] to stall[turn]
        ensure kept: coins[turn] < 13
ranking p by coins[p], size(stall[p])
invariant tidy: not only_checked
metric wealth "Wealth" = coins[p1] + 14
case poor "?":
    given: only_in_cases
    refuse buy
"""


def changes(**flags):
    return {each.change: each for each in slips_of(loads(MARKET), Configuration(**flags))}


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        ("number", "`fee = 2` for `fee = 1`"),
        ("comparison", "`coins[p] > 4` for `coins[p] >= 4`"),
        ("number", "`coins[p] >= 3` for `coins[p] >= 4`"),
        ("condition", "`require coins[turn] >= fee and not is_rich(turn)` dropped"),
        ("statement", "`coins[turn] -= fee` dropped"),
        ("arithmetic", "`coins[turn] = 1` for `coins[turn] += 1`"),
        ("must", "`ask next(turn) to haggle if able` for `ask next(turn) to haggle or decline`"),
        ("must", "`action sell` dropped"),
        ("player", "`draw 1 from deck to hand[next(turn)]` for `draw 1 from deck to hand[turn]`"),
        (
            "zone",
            "`move card from hand[turn] to bin` for `move card from hand[turn] to stall[turn]`",
        ),
        ("reveal", "`reveal hand[turn]` for `reveal hand[turn] to next(turn)`"),
        ("reveal", "`reveal hand[turn]` added"),
        ("public", "`zone hand, public` for `zone hand, private`"),
        ("public", "`card` for `secret card`"),
        ("ranking", "`by size(stall[p])` dropped"),
    ],
)
def test_a_slip_is_told_in_the_words_of_the_spec(kind, change):
    assert changes()[change].kind == kind


def test_every_kind_is_made():
    assert {each.kind for each in changes().values()} == {*KINDS}


def test_only_rules_that_run_get_slips():
    lines = {each.span.line_text for each in slips_of(loads(MARKET))}
    for word in ("only_checked", "= 7", "= 11", "12", "13", "14", "tax", "say"):
        assert not [each for each in lines if word in each]
    assert "`coins[turn] = 12` for `coins[turn] = 11`" in changes(readings={"tax": "taxed"})


def test_a_slip_in_a_variant_is_made_there():
    spec = loads(
        MARKET + 'variant dear "Dear":\n    replace define is_rich(p: Player) = coins[p] >= 6'
    )
    dear = Configuration(variants="dear")
    (slip,) = (each for each in slips_of(spec, dear) if each.after == "coins[p] > 6")
    slipped = slip.made_in(spec)
    assert slipped.declarations[:-1] == spec.declarations[:-1]
    assert slipped.declarations[-1] != spec.declarations[-1]


def test_a_name_finds_one_slip_wherever_its_line_has_moved():
    names = [each.name for each in slips_of(loads(MARKET))]
    assert len(set(names)) == len(names)
    assert names == [each.name for each in slips_of(loads("# A comment\n" + MARKET))]


@pytest.mark.parametrize("example", ["routes", "german_whist", "hanabi"])
def test_an_expression_is_written_so_that_it_reads_back(example):
    parts = nodes.walk(load(EXAMPLES / f"{example}.rules").declarations)
    tests = [n for n in parts if isinstance(n, nodes.Binary | nodes.Comparison | nodes.Call)]
    assert tests
    for node in tests:
        text = wording.written(node)
        assert parse_fragment(Span("", 1, 1, len(text), text)) == node


def declared(game, step):
    own = [each for each in game.storages if not each.internal and each.name != "the slip"]
    cells = {n.name: step.after[n.base : n.base + n.length * n.width] for n in own}
    told = [each.text for each in step.events if not game.is_sight(each.span)]
    return "fault" if step.fault else (step.after[0], step.move, cells, told)


def opening(game, seed):
    steps = random_play(Reference(game), random.Random(seed).randrange)
    return [declared(game, each) for each in islice(steps, 20)]


def assert_switch_plays_as_written_out(spec, every):
    switched = Switched(spec, Configuration(), slips_of(spec))
    for slip in switched.slips[::every]:
        game = slip.made_in(spec).game()
        vars(switched.game)["initial"] = switched.state(slip, switched.game.initial)
        for seed in range(2):
            plays = (opening(each, seed) for each in (game, switched.game))
            assert next(plays) == next(plays), slip.name


def test_a_slip_under_the_switch_plays_as_it_does_written_out():
    assert_switch_plays_as_written_out(loads(MARKET), 2)


@pytest.mark.slow
@pytest.mark.parametrize("number", range(12))
def test_and_so_on_generated_specs(number):
    assert_switch_plays_as_written_out(
        generated_spec(random.Random(seed_for(number)), small=True), 7
    )


def test_a_slip_that_cannot_share_the_game_is_left_out_of_it():
    spec = loads(
        "players 1\nvar n: 0..9 = 0\nphase only:\n    let most = 3\n"
        "    while n < 2, at most most times:\n        n += 1\n    end\n"
    )
    slips = slips_of(spec)
    shared = Switched(spec, Configuration(), slips).slips
    assert {each.span.line for each in shared} == {6}
    assert not [each for each in slips if each.before == "end"]
    with pytest.raises(InputError):
        Switched(spec, Configuration(players=2), slips)


def test_a_piece_that_is_named_by_its_position_can_slip():
    spec = loads(
        "players 1\npieces Card:\n    2 ace\nzone pile: row of 2 Card, public, full\n"
        "zone bin: bag of Card, public\nphase only:\n    move pile[1] to bin\n    end\n"
    )
    slips = slips_of(spec)
    assert "move pile[2] to bin" in [each.after for each in slips]
    assert Switched(spec, Configuration(), slips).slips == slips
