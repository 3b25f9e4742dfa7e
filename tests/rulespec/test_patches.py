import pytest

from rulespec import Configuration, InputError, loads
from tests.support.snippets import CARDS, Play, error_of, game_of, source, value

TEXT = source(CARDS, """
    option most: 1..9 = 5
    option step: 1..most = 4
    var n: 0..99 = 0
    ambiguity bonus "?":
        reading without "no"
        reading double "yes"
    rule grow:
        n += step * (2 if bonus == double else 1)
        ensure grows: n > old(n)
    phase choosing by p1:
        action go: grow
        action stop: end
    invariant small: n < 50
    known invariant:small "it can grow"
    variant one "": set step = 1
    variant also_one "": set step = 3 - 2
    variant two "": set step = 2
    variant doubled "": set bonus = double
    variant flat "":
        replace rule grow: n += 7
    variant also_flat "":
        replace rule grow:
            n += 7  # The same, apart from its layout.
    variant steep "":
        replace rule grow: n += 9
    variant after_one "":
        with one
        set step = 3
    variant after_flat "":
        with flat
        replace rule grow: n += 8
    variant restless "":
        remove action stop
        add action wait in choosing: pass
        remove invariant small
        remove known invariant:small
    variant new_phase "":
        replace phase choosing by p2:
            action go: end
    variant crowded "":
        replace players 3..4
        set ace.copies = 1, ace.points = 0
""")  # fmt: skip


@pytest.mark.parametrize(
    ("flags", "n"),
    [
        ({}, 4),
        ({"variants": ["one", "doubled"]}, 2),
        ({"variants": ["one", "also_one", "one"], "options": ["step=1"]}, 1),
        ({"variants": ["two"], "readings": ["bonus=double"]}, 4),
        ({"options": ["most=2", "step=2"]}, 2),
        ({"variants": ["flat", "also_flat"]}, 7),
        ({"variants": ["after_one"]}, 3),
        ({"variants": ["after_flat", "flat"]}, 8),
    ],
)
def test_patches_stack(flags, n):
    assert Play(game_of(TEXT, **flags)).take("go").sees()["n"] == str(n)


@pytest.mark.parametrize(
    ("flags", "places"),
    [
        ({"variants": ["one", "two"]}, ["variant two", "variant one"]),
        ({"variants": ["flat", "steep"]}, ["n += 9", "n += 7"]),
        ({"variants": ["after_one", "two"]}, ["variant two", "set step = 3"]),
        ({"variants": ["one"], "options": ["step=2"]}, ["--set step=2", "variant one"]),
        ({"variants": ["doubled"], "readings": ["bonus=without"]}, ["--read", "variant doubled"]),
        ({"variants": ["restless", "new_phase"]}, ["replace phase", "remove action"]),
    ],
)
def test_a_conflict_cites_both(flags, places):
    found = error_of(TEXT, **flags)
    assert found.code == "conflict"
    for span, place in zip([found.span, found.related[0][0]], places, strict=True):
        assert place in span.line_text + span.file


def test_a_variant_may_change_any_declaration():
    play = Play(game_of(TEXT, variants=["restless", "crowded"]))
    assert list(play.legal()) == ["go", "wait"]
    assert (play.game.players, play.game.invariants, play.game.knowns) == (3, (), ())
    assert play.sees()["deck"] == "ace, 2 two, joker"


def test_an_ensure_that_went_with_its_rule_is_dropped():
    game = game_of(TEXT, variants=["flat"])
    assert (game.ensures, game.dropped_ensures) == ((), ("grows",))


def test_a_file_of_variants_is_applied_whole(tmp_path):
    file = tmp_path / "house.rules"
    file.write_text('variant a "":\n  with two\nvariant b "":\n  set bonus = double')
    assert Play(game_of(TEXT, variants=[str(file)])).take("go").sees()["n"] == "4"
    file.write_text("var x: bool = true")
    assert "only variants" in error_of(TEXT, variants=[str(file)]).cause


@pytest.mark.parametrize(
    ("flags", "cause", "hint"),
    [
        ({"variants": ["dubled"]}, "no variant `dubled`", "did you mean `doubled`?"),
        ({"options": ["stp=1"]}, "no option `stp`", "did you mean `step`?"),
        ({"options": ["bonus=double"]}, "is an ambiguity", "did you mean `--read bonus=double`?"),
        ({"options": ["step=6"]}, "6, which is outside 1..5", "widen its type"),
        ({"options": ["ace.point=1"]}, "`ace.point`", "did you mean `ace.points`?"),
        ({"readings": ["bonus=doble"]}, "no reading of `bonus`", "did you mean `double`?"),
        ({"players": 3}, "for 2 players, not 3", "did you mean 2?"),
    ],
)
def test_a_bad_flag_names_itself(flags, cause, hint):
    found = error_of(TEXT, **flags)
    assert found.span.file.startswith("--") and cause in found.cause and hint in found.hint


def test_variants_cannot_build_on_each_other():
    text = TEXT + 'variant a "": with b\nvariant b "": with a'
    assert error_of(text, variants=["a"]).code == "cycle"


def test_a_define_that_is_worked_out_beforehand_follows_each_patch():
    define = "option k: 0..9 = 1\ndefine f(n: 0..2) = sum(c.points * g(n) for c in Card)"
    parts = CARDS, define, "define g(n: 0..2) = n * k"
    found = [value("f(2)", *parts, options=o) for o in ([], ["k=2"], ["ace.points=0"], [])]
    assert found == ["12", "24", "2", "12"]


def test_a_variant_that_spoils_a_case_still_plays():
    case = 'case c "":\n  set spare = 1\n  play go'
    spec = loads(TEXT + f'option spare: 0..1 = 0\nvariant bare "": remove option spare\n{case}')
    bare = Configuration(variants=("bare",))
    assert "spare" not in [option.name for option in spec.game(bare).options]
    with pytest.raises(InputError, match="`spare`"):
        spec.case(spec.cases(bare)[0], bare)
