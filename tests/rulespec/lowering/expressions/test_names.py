"""Keywords are contextual, and a spec's own names hide whatever else has them."""

import random
import re
from pathlib import Path

import pytest

from rulespec import loads
from rulespec.ir.printer import game_text
from tests.support.snippets import Play, case_failures, game_of, source, value

_LISTED = """
check call step card table result first top the all any count sum min max size next old abs
score wins ordinal previous seen face face_up up down none after from to of by with at most
times among pass swap shuffle reset mark tally turn while roll draw move add remove reveal say
goto let ensure require action rule define zone var option enum pieces ranking conserve
invariant variant case given play refuse expect read set replace reading ambiguity secret each
then only keeps when chance because bag row handful full public private hidden source answer
assumed wording situation labels picture board regions subset type include metric edge strategy
known measure witness position terminates game reversed neighbours adjacent distance highest
lowest copies implies Phase over True 牌 手牌 карта ไพ่ पत्ता بطاقة κάρτα ñandú _ x1
"""
# The last has a joiner in it, as Persian words do.
WORDS = [*_LISTED.split(), "ورق\u200cبندی"]

# Each capital word is one role that a name can have.
TEMPLATE = """
players 2
enum ENUM: VALUE, other_value
pieces PIECES(ATTRIBUTE: 0..9):
    (OPTION + 1) KIND(ATTRIBUTE=4)
    other_kind(ATTRIBUTE=1)
option OPTION: 1..3 = 2
zone ZONE: bag of PIECES, hidden, full
zone HAND[Player]: bag of PIECES, private
var VARIABLE: 0..9 = 0
var ARRAY[ENUM]: bool = false
var ACTOR: Player = p1
ambiguity AMBIGUITY "?":
    reading other_reading "a"
    reading READING "b"
define CONSTANT = OPTION - 1
define FUNCTION(PARAMETER: PIECES) = PARAMETER.ATTRIBUTE
rule BARE:
    VARIABLE += CONSTANT
rule RULE(PARAMETER: 0..9):
    let LOCAL = PARAMETER - 1
    VARIABLE = LOCAL
    ensure CHECK: VARIABLE == LOCAL
phase AUTOMATIC:
    roll VARIABLE
    move OPTION of KIND from ZONE to HAND[ACTOR]
    draw CONSTANT from ZONE to HAND[p2]
    reveal VARIABLE to ACTOR
    for LOOP in ENUM if LOOP == VALUE:
        ARRAY[LOOP] = true
    goto CHOOSING
phase CHOOSING by ACTOR:
    action ACTION(PARAMETER: PIECES):
        require HAND[ACTOR][PARAMETER] > 0 else "not held"
        RULE(FUNCTION(PARAMETER))
        if AMBIGUITY == READING and phase == CHOOSING:
            BARE
        say "{VARIABLE} {KIND}"
        ACTOR = p2
ranking LOOP by HAND[LOOP][KIND]
conserve PIECES
invariant CHECK: CHOOSING == phase implies ARRAY[VALUE]
variant VARIANT "v":
    set OPTION = 3
case CASE "?":
    with VARIANT
    read AMBIGUITY = READING
    refuse ACTION(other_kind)
    play ACTION(KIND)
    expect VARIABLE == 5 and ACTOR == p2 and HAND[p1][KIND] == 3
"""
ROLE = re.compile(r"\b[A-Z]{4,}\b")
ROLES = sorted(set(ROLE.findall(TEMPLATE)))


def cast(names):
    return ROLE.sub(lambda role: names.get(role[0], role[0]), TEMPLATE)


@pytest.mark.parametrize("shift", range(len(WORDS)))
def test_any_word_can_name_anything(shift):
    """Over all the shifts, every word takes every role."""
    names = dict(zip(ROLES, WORDS[shift:] + WORDS, strict=False))
    if names["AUTOMATIC"] == "over" or names["CHOOSING"] == "over":
        names = {role: name for role, name in names.items() if name != "over"}
    assert case_failures(cast(names)) == {}


def test_actions_phases_checks_and_readings_have_namespaces_of_their_own():
    own = ["ACTION", "CHOOSING", "CHECK", "READING", "CASE", "VARIANT"]
    for role in ("VARIABLE", "ZONE", "KIND", "ACTOR", "CONSTANT", "AMBIGUITY", "RULE", "ENUM"):
        assert case_failures(cast(dict.fromkeys([role, *own], "same"))) == {}, role


@pytest.mark.parametrize("word", ["in", "or", "and", "if", "else", "for"])
def test_an_operator_can_name_a_value_or_a_reading(word):
    assert case_failures(cast({"READING": word, "VALUE": word, "CHOOSING": word})) == {}


@pytest.mark.parametrize(
    ("declaration", "expression", "expected"),
    [
        ("define next(p: Player) = 7", "next(p1)", "7"),
        ("define first(n: 0..9) = n + 1", "first(2)", "3"),
        ("define count = count(n > 1 for n in 1..3)", "count", "2"),
        ("define max = max(3, 4)", "max + max(1, 2)", "6"),
        (
            "var size: 0..9 = 3\npieces C: 2 c\nzone z: bag of C, public, full",
            "size * size(z)",
            "6",
        ),
        ("enum Mark: none, cross\nvar m: Mark = none", "none == m and m < cross", "true"),
        ("enum State: playing, over", "over > playing and phase != over", "true"),
        ("enum Phase: day, night\nvar now: Phase = night", "next(now) == day", "true"),
        ("enum Lane: p1, p2, p3\nvar who: Player = p2", "p2 == who and max(p3, p1) == p3", "true"),
        ("var only: bool = true\ndefine now = phase", "only == now", "true"),
    ],
)
def test_own_names_hide_built_ins(declaration, expression, expected):
    assert value(expression, declaration) == expected


def test_a_rule_hides_a_statement_of_its_name():
    rules = [f"rule {name}:\n    n += 1" for name in ("pass", "shuffle", "mark(x: 0..1)")]
    text = source("var n: 0..9 = 0", *rules, "phase a:\n  pass\n  shuffle\n  mark(1)\n  end")
    assert Play(game_of(text)).take().sees()["n"] == "3"


def test_declarations_come_in_any_order():
    text = (Path(__file__).parents[4] / "examples" / "crow_toss.rules").read_text()
    blocks = re.split(r"\n(?=[a-z])", text)
    storage = [block for block in blocks if block.startswith(("var", "zone"))]
    for seed in range(10):
        others = random.Random(seed).sample(blocks, len(blocks))
        shuffled = "\n".join([block for block in others if block not in storage] + storage)
        assert game_text(loads(shuffled).game()) == game_text(loads(text).game())
        assert case_failures(shuffled) == {}
