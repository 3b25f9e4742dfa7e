"""Rules and defines that belong to kinds, and variants that add or remove a kind."""

import pytest

from properties.equivalence.unread import idle_changes
from reports.stories.changes import disclosures
from reports.stories.words import Words
from rulespec import Configuration, loads
from rulespec.ir.analysis import live_sites
from tests.support.snippets import Play, automatic, error_of, game_of, run, source, value

KINDS = """
pieces Card(cost: 0..9):
    2 smithy(cost=4):
        source "Three more."
        rule play(n: 1..3): total += 3 * n
        define worth(p: Player) = 10 + ordinal(p)
    moat(cost=2): rule play: total += 2
    copper(cost=0), silver(cost=3), estate(cost=2)
subset Coin of Card: copper, silver
var total: 0..99 = 0
var held: Card or none = none
rule Coin.play: total += 20 + this.cost
define Card.worth = this.cost
define silver.worth = 7
"""
EACH = """
phase choosing by p1:
    action use(card: Card):
        card.play(2)
        say "{total} {card.worth(p2)}"
        end
"""
QUEEN = """
variant queen "":
    add 3 queen(cost=5) to Card after smithy:
        assumed "A guess."
        rule play: total += 50
"""


def outcomes(*parts, **flags):
    game = game_of(source(*parts), **flags)
    moves = Play(game).legal()
    return {move[4:-1]: Play(game).take(move).told()[0] for move in moves}


def test_a_kind_comes_before_its_subset_and_its_type():
    expected = {"smithy": "6 12", "moat": "2 2", "copper": "20 0", "silver": "23 7"}
    assert outcomes(KINDS, EACH) == expected | {"estate": "0 2"}
    assert outcomes(KINDS, EACH, "rule Card.play: total = 1") == expected | {"estate": "1 2"}


def test_the_narrower_subset_comes_first_and_an_overlap_is_refused():
    cheap = "subset Cheap: c in Card if c.cost < {}\nrule Cheap.play: total = 9"
    found = outcomes(KINDS, EACH, cheap.format(4))
    assert (found["copper"], found["estate"]) == ("20 0", "9 2")
    assert "are for `copper`" in error_of(source(KINDS, EACH, cheap.format(3))).cause


@pytest.mark.slow
def test_many_kinds_each_run_their_own():
    kinds = [f"    k{n}: rule play: total = {n}" for n in range(200) if n % 7]
    game = game_of(
        source(
            "\n".join(["enum Card:", *kinds, "    blank"]),
            "var total: 0..200 = 0\nphase only by p1: action use(c: Card): c.play",
        )
    )
    for move in Play(game).legal():
        assert Play(game).take(move).sees()["total"] == (move[5:-1] if "(k" in move else "0")


def test_the_kind_is_read_once_and_none_is_a_fault():
    changes = "enum Step:\n  one: rule go: at = two\n  two: rule go: at = one\nvar at: Step = one"
    assert run("at.go", changes).sees()["at"] == "two"
    assert "`held` would be none" in run("held.play(1)", KINDS).step.fault.message
    assert value("held.worth(p1)", KINDS).startswith("fault: `held` would be none")


def test_a_phase_may_leave_through_the_rules_of_all_kinds():
    text = "enum Step:\n  one: rule go: end\n  two{}\nvar at: Step = one\nphase only: at.go"
    assert game_of(source(text.format(": rule go: end")))
    assert error_of(source(text.format(""))).code == "falls-through"


def test_two_types_may_share_a_value():
    types = "enum A:\n  x: define n = 1\n  y\nenum B: x, z\ndefine A.n = 2\ndefine B.n = 3"
    assert value("A.x.n * 10 + B.x.n", types) == "13"


def test_they_are_rules_like_any_other():
    text = source(KINDS, EACH, 'labels: rule smithy.play "forging"', "rule moat.idle: pass")
    spec = loads(text + 'case c "":\n  about rule smithy.play\n  play use(smithy)\n')
    game = spec.game()
    rules = {game.sites[n].name: game.sites[n].notes.source for n in live_sites(game)}
    assert (rules["smithy.play"], rules["moat.play"]) == ("Three more.", None)
    assert spec.case(spec.cases()[0])[1].notes.source == "Three more."
    unused = [each.cause for each in spec.warnings()]
    assert unused == ["the var `held` is never used", "the rule `moat.idle` is never used"]


def test_a_story_names_a_define_that_is_revealed():
    play = Play(
        game_of(source(KINDS, "phase only by p1: action show(c: Card): reveal c.worth(p1)"))
    )
    told = disclosures(Words(play.game), play.take("show(silver)").step, 1)
    assert told == ["Shown to everyone, the worth of silver: 7"]


def test_a_variant_adds_a_kind_with_its_rules():
    spec, queen = loads(source(KINDS, EACH, QUEEN)), Configuration(variants="queen")
    (supply,) = spec.game(queen).supplies
    assert (supply.family.labels[:3], supply.copies[1]) == (("smithy", "queen", "moat"), 3)
    assert outcomes(KINDS, EACH, QUEEN, variants=["queen"])["queen"] == "50 5"
    assert spec.game(queen).assumptions[0].subject == "Card (queen)"
    assert idle_changes(spec, queen) == []


@pytest.mark.parametrize(
    ("lines", "changed"),
    [
        ("replace rule moat.play: total = 9", {"moat": "9 2"}),
        ("replace rule estate.play: total = 9", {"estate": "9 2"}),
        ("remove rule smithy.play\n  add rule estate.play(n: 1..2): pass", {"smithy": "0 12"}),
        ("remove moat from Card", {"moat": None}),
        ("with queen\n  remove queen from Card", {}),
        ("remove moat from Card\n  add moat(cost=8) to Card: rule play: pass", {"moat": "0 8"}),
        (
            "replace pieces Card(cost: 0..9):\n    smithy(cost=4), copper(cost=0), silver(cost=3)\n"
            "    estate(cost=2): rule play: total = 9",
            {"moat": None, "estate": "9 2"},
        ),
    ],
)
def test_a_variant_changes_them(lines, changed):
    found = outcomes(KINDS, EACH, QUEEN, f'variant v "":\n  {lines}', variants=["v"])
    assert found == {kind: told for kind, told in (outcomes(KINDS, EACH) | changed).items() if told}


def test_the_kinds_of_a_table_take_rules_and_changes(tmp_path):
    (tmp_path / "cards.csv").write_text("name,copies\nMoat,2\nEstate,1\nCurse,1\n")
    text = source("""
        pieces Card from "cards.csv"
        define moat.worth = 1
        define Card.worth = 10
        variant v "":
            add 4 queen to Card: define worth = 100
            remove curse from Card
        phase only:
            say "{sum(c.worth * c.copies for c in Card)}"
            end
    """)
    spec = loads(text, path=tmp_path / "spec.rules")
    games = spec.game(), spec.game(Configuration(variants="v"))
    assert [Play(game).take().told()[0] for game in games] == ["22", "412"]


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("rule mote.play: pass", "did you mean `moat`?"),
        ("rule Player.play: pass", "cannot have rules or defines"),
        ("rule smithy.play(n: 1..3): pass", "`smithy.play` is declared twice"),
        ("rule r: moat.ply", "did you mean `play`?"),
        ("rule r: moat.play", "`smithy.play` takes 1 argument, not 0"),
        ("rule r: moat.worth(p1)", "a `define` gives a value"),
        ("rule r: total.play", "only the kinds of"),
        ("rule moat.r(this: bool): pass", "the kind that the rule belongs to"),
        ("rule moat.r: this.r", "depends on itself"),
        ("define d = moat.play", "is a rule, which has no value"),
        ("define d = moat.cost(1)", "an attribute takes no"),
        ("define d = held.w\ndefine moat.w = 1", "may be `smithy`, with no `w`"),
        ("define d = held.w\ndefine moat.w = 1\ndefine Card.w = true", "but `moat.w` is not"),
        ("define d = held.cost\ndefine moat.cost = 1", "`cost` is declared twice"),
        ("enum E:\n  a, b: rule r: pass", "more than one kind"),
        ("enum E:\n  a: total = 1", "under a kind, write"),
        ("enum E:\n  a: rule b.r: pass", "belongs to `a` already"),
        ('enum E:\n  a: source "x"', "belong to no rule"),
        ("enum E: moat", "write it under that kind"),
        ('variant v "": add moat(cost=1) to Card', "`moat` is declared twice"),
        ('variant v "": add queen to Card', "`queen` has no `cost`"),
        ('variant v "": add queen(cost=1) to Crad', "did you mean `Card`?"),
        ('variant v "": add queen(cost=1) to Card after king', "no kind of `Card` called `king`"),
        ('variant v "": add 2 queen(cost=1)', "to Card`"),
        ('variant v "": remove 2 moat from Card', "set KIND.copies"),
        ('variant v "": replace rule moat.paly: pass', "did you mean `moat.play`?"),
        ('enum E: a\nvariant v "": remove a from E', "with no kinds"),
        ('enum E: a\nvariant v "": add 2 b to E', "have no copies"),
        ('enum E: a\nvariant v "":\n  add b to E\n  replace enum E: c', "two patches change"),
    ],
)
def test_misuse_is_explained(written, said):
    written = written.replace("enum E: moat", "enum E: moat\nrule moat.r: pass")
    found = error_of(source(KINDS, written, automatic("pass")))
    assert said in f"{found.cause} {found.hint}"
    assert found.span.line
