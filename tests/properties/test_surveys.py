import json
import random
from pathlib import Path

import pytest
from click.testing import CliRunner

from cli import main
from properties import audit, check, survey
from properties.facts import kinds
from reports import as_json, as_text
from reports.summaries.facts import facts_json, facts_text
from rulespec import Configuration, load, loads
from tests.support.generated_specs import generated_spec
from tests.support.seeds import seed_for

EXAMPLES = Path(__file__).parents[2] / "examples"
SOWING = """game "Sowing"
players 2
var pit[Player][1..3]: 0..12 = 2
var store[Player]: 0..12 = 0
var turn: Player = p1
var moves: 0..30 = 0
phase playing by turn:
    action sow(h: 1..3):
        let seeds = pit[turn][h]
        pit[turn][h] = 0
        store[turn] += min(seeds, 1)
        pit[next(turn)][h] += max(seeds - 1, 0)
        next_turn
    action resign:
        require store[turn] > 11 and pit[turn][1] > 0
        end
rule next_turn:
    turn = next(turn)
    moves += 1
    if moves == 30 or sum(pit[turn]) == 0:
        end
    goto playing
ranking p by store[p]
"""
SEEDS = """game "Seeds"
players 2
pieces Seed:
    12 seed
zone box: bag of Seed, public, full
zone house[Player]: bag of Seed, public
zone store[Player]: bag of Seed, public
var turn: Player = p1
phase setup:
    for p in Player: move 5 of seed from box to house[p]
    goto playing
phase playing by turn:
    action reap(n in 1..min(3, size(house[turn]))):
        move n of seed from house[turn] to store[turn]
        if size(house[turn]) == 0:
            end
        turn = next(turn)
ranking p by size(store[p])
"""
GEMS = """game "Gems"
players 2
var points[Player]: 0..4 = 0
var cards[Player]: 0..2 = 0
var nobles[Player]: 0..2 = 0
var turn: Player = p1
phase playing by turn:
    action buy(noble: bool):
        cards[turn] += 1
        nobles[turn] += 1 if noble else 0
        points[turn] += 2
        if turn == p2:
            end
        turn = next(turn)
ranking p by points[p], nobles[p], -cards[p]
"""
WAR = """game "War"
players 2
pieces Card(rank: 1..8):
    1 of each
zone deck: bag of Card, hidden, full
zone pile[Player]: row of 8 Card, public
phase deal:
    for p in Player:
        draw 4 from deck to pile[p]
    goto battle
phase battle:
    let victor = p1 if pile[p1][1] > pile[p2][1] else p2
    move pile[victor][1] to pile[victor]
    move pile[next(victor)][1] to pile[victor]
    if size(pile[next(victor)]) == 0:
        end
    goto battle
conserve Card
"""
DICE = """game "Dice"
players 2
var die[Player]: 1..6 = 1
var said: 0..9 = 0
phase rolling:
    for p in Player: roll die[p]
    goto talking
phase talking by p1:
    action boast(n: 1..9):
        said = n
        end
ranking p by die[p], p == p2
"""


def pasted(text, line):
    """As a user would, by what the advice says."""
    lines = text.splitlines()
    if not line.action:
        return f"{text}{line.text}\n"
    depth = len(line.action.line_text) - len(line.action.line_text.lstrip()) + 4
    after = range(line.action.line, len(lines))
    at = next((n for n in after if not lines[n].startswith(" " * depth)), len(lines))
    lines.insert(line.above.line - 1 if line.above else at, " " * depth + line.text)
    return "\n".join([*lines, ""])


def found_in(text, **options):
    facts = survey(loads(text), jobs=1, **options).facts
    return {type(each.subject): each for each in facts[::-1]}


def verdict_of(text, found):
    spec = loads(pasted(text, found.line))
    (result,) = check(spec, only=str(found.line.check), jobs=1).results
    return result.verdict


@pytest.fixture(scope="module")
def sowing():
    return found_in(SOWING)


def test_a_sowing_game_shows_its_slips_in_order(sowing):
    order = [kinds.NeverLegal, kinds.Uncounted, kinds.IdleMove, kinds.Ties, kinds.Conserved]
    assert [each for each in order if each in sowing] == order and len(sowing) == len(order)
    assert (sowing[kinds.NeverLegal].subject.action, sowing[kinds.NeverLegal].basis) == (
        "resign",
        "proved",
    )
    left = sowing[kinds.Uncounted].subject
    assert (left.names, left.scored) == (("pit",), "store") and 0 < left.upsets < left.games
    assert (sowing[kinds.Conserved].subject.total, sowing[kinds.Conserved].basis) == (12, "proved")
    assert sowing[kinds.IdleMove].line.above.line_text.strip() == "next_turn"


@pytest.mark.slow
@pytest.mark.parametrize("text", [SOWING, SEEDS, GEMS, WAR, DICE], ids=lambda t: t.split('"')[1])
def test_each_line_means_what_it_says_once_pasted(text):
    facts = survey(loads(text), jobs=1).facts
    assert facts
    for found in facts:
        expected = "proved" if found.line.states else "violated"
        assert verdict_of(text, found) == expected, found.line.text


def test_pieces_that_the_end_leaves_are_told_until_they_are_swept():
    found = found_in(SEEDS, budget=0)
    assert found[kinds.Uncounted].subject.names == ("house",)
    assert found[kinds.Conserved].line.text == "conserve Seed"
    sweep = "            for p in Player: move all from house[p] to store[p]\n            end\n"
    mended = SEEDS.replace("            end\n", sweep) + "conserve Seed\n"
    assert found_in(mended, budget=0).keys() == {kinds.Ties}


def test_a_tie_break_that_cannot_work_is_proved_idle():
    result = survey(loads(GEMS), jobs=1)
    text = " ".join(facts_text(result).split())
    assert "1. The tie-break `-cards[p]` can never settle a tie. Proved." in text
    assert "the highest `nobles[p]` (settled" in text and "lowest `cards[p]` (settled none)" in text
    rows = facts_json(result)["facts"]
    assert [(n["kind"], n["basis"]) for n in rows] == [("idle_key", "proved"), ("ties", "sampled")]
    assert rows[0]["place"] == "spec.rules:15" and rows[1]["paste"]["verdict"] == "violated"


def test_a_card_whose_holder_cannot_lose_is_named_but_not_as_certain_without_a_proof():
    result = survey(loads(WAR), jobs=1, budget=0, games=400)
    fact = result.facts[0].subject
    assert (fact.holding, fact.zone) == ("rank8 in pile[p]", "pile")
    text = " ".join(facts_text(result).split())
    assert "`p` never lost" in text and "not proved" in text and "cannot lose" not in text


@pytest.mark.slow
def test_choices_that_change_no_result_are_told():
    assert kinds.NoChoiceMatters in found_in(DICE, budget=0)
    chosen = DICE.replace("by die[p],", "by die[p] + (said - 5 if p == p1 else 0),")
    assert kinds.NoChoiceMatters not in found_in(chosen, budget=0)


@pytest.mark.slow
def test_a_guess_that_the_prover_refutes_is_not_told():
    rare = """game "Rare"
players 2
var luck: 1..100000 = 1
phase rolling:
    roll luck
    goto playing
phase playing by p1:
    action stop: end won by p1
    action gloat:
        require luck == 77777
        end won by p2
"""
    guesses = found_in(rare, budget=0)
    assert guesses[kinds.NeverLegal].basis == guesses[kinds.FixedSeat].basis == "sampled"
    assert not found_in(rare)


@pytest.mark.slow
def test_an_action_for_other_player_counts_is_not_called_never_legal():
    facts = survey(load("barnyard-roundup"), Configuration(players=2), jobs=1, budget=0).facts
    assert [type(each.subject) for each in facts] == [kinds.Ties]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["kuhn_poker", "liars_dice", "german_whist", "hanabi"])
def test_a_sound_game_gives_no_fact(name):
    assert not survey(load(EXAMPLES / f"{name}.rules"), jobs=1, budget=0, games=500).facts


@pytest.mark.slow
@pytest.mark.parametrize("number", range(8))
def test_every_line_for_a_generated_spec_compiles(number):
    spec = generated_spec(random.Random(seed_for(number)), small=True)
    result = survey(spec, jobs=1, budget=0, games=300)
    assert all(each.line for each in result.facts if not isinstance(each.subject, kinds.IdleMove))
    assert facts_text(result) and len(facts_json(result)["facts"]) == len(result.facts)


def test_audit_gives_both_lists_without_the_slips(tmp_path):
    (path := tmp_path / "gems.rules").write_text(GEMS + "var note[Player]: bool = false, private\n")

    def run(*flags):
        return CliRunner().invoke(main, ["audit", str(path), "--jobs", "1", *flags])

    alone = json.loads(run("--no-slips", "--json", "--budget", "0").stdout)
    assert [(n["name"], n["by"], n["place"]) for n in alone["learned"]] == [
        ("note", "owner", f"{path}:16")
    ]
    assert "slips" not in alone and alone["facts"][0]["kind"] == "idle_key"
    refused = run("--no-slips", "--strict")
    assert refused.exit_code == 2 and "--no-slips leaves out" in refused.stderr


@pytest.mark.slow
def test_a_whole_audit_has_the_facts_and_a_narrowed_one_has_none():
    whole = audit(spec := loads(GEMS), jobs=1)
    assert as_json(whole)["facts"][0]["kind"] == "idle_key" and whole.slips
    assert "can never settle a tie" in as_text(whole)
    narrowed = audit(spec, only="buy", jobs=1)
    assert as_json(narrowed)["facts"] is None and "Facts" not in as_text(narrowed)
