import pytest

from engines.reference import Reference
from rulespec import Configuration, ir, loads
from tests.support.snippets import CARDS, Play, error_of, game_of, run, source

NIM = source("""
    var pile: 0..9 = 8
    var turn: Player = p1
    phase taking by turn:
        action take(n: 1..3):
            require n <= pile
            pile -= n
            turn = next(turn)
    variant short "": replace var pile: 0..9 = 4
""")


def values(game, functions):
    return [Reference(game).evaluate(function, game.initial) for function in functions]


def test_measures_are_flattened_in_order():
    game = game_of(NIM + "measure a: pile, turn == p1\nmeasure b: (\n  -pile,\n  2)")
    assert values(game, game.measures) == [8, 1, -8, 2]
    assert error_of(NIM + "measure a: turn").code == "type"


def test_a_strategy_with_a_claim_is_a_check():
    game = game_of(NIM + source("""
        strategy modest: take(n) only if n < 3
        strategy odd "":
            with modest
            take(n) only if n % 2 == 1
            by p2
            from pile == 8
            keeps pile < 8
            given true
            given false
        known strategy:odd "it fails"
    """).partition("\n")[2])  # fmt: skip
    modest, odd = game.strategies
    assert [check.subject for check in game.checks if check.kind == "strategy"] == ["odd"]
    assert (modest.claim, odd.claim.player) == (None, 1)
    assert values(game, [odd.claim.start, odd.claim.goal, *odd.claim.helpers]) == [1, 0, 1, 0]
    allowed = [Reference(game).holds(odd.tests[0, 0], game.initial, [n]) for n in (1, 2, 3)]
    assert allowed == [True, False, False]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("by p1\n  keeps true", "has no `from` line"),
        ("by turn\n  from true\n  keeps true", "no constant"),
        ("with s", "depends on itself"),
        ("tak only if true", "no action `tak`"),
        ("prefer tak", "no action `tak`"),
        ("prefer take(tree)", "`tree`"),
        ("prefer take(1, 2)", "`take`"),
        ("prefer take\n  by p1\n  from true\n  keeps true", "makes a claim"),
    ],
)
def test_bad_strategies(lines, cause):
    assert cause in error_of(NIM + f"strategy s:\n  {lines}").cause


def test_a_witness_counts_only_in_its_configuration(tmp_path):
    (tmp_path / "play.json").touch()
    text = NIM + 'witness faults "play.json"\nwitness never_stuck "play.json":\n  with short'
    spec = loads(text, path=tmp_path / "nim.rules")
    assert [(str(w.check), w.path) for w in spec.game().witnesses] == [
        ("faults", f"{tmp_path}/play.json")
    ]
    assert len(spec.game(Configuration(variants=("short",))).witnesses) == 2
    assert spec.files == [tmp_path / "nim.rules", tmp_path / "play.json"]
    for line, code in [('faults "plai.json"', "no-file"), ('fault "play.json"', "unknown-name")]:
        found = error_of(NIM + f"witness {line}", path=tmp_path / "nim.rules")
        assert found.code == code and found.hint.startswith("did you mean")


def test_a_known_violation_counts_only_in_its_configuration():
    text = NIM + 'known never_stuck "why":\n  with short\n  when pile == 4'
    assert game_of(text).knowns == ()
    game = game_of(text, variants=["short"])
    assert values(game, [game.knowns[0].situation]) == [1]


def test_a_position_is_set_up_from_the_declared_state():
    game = game_of(NIM + 'position late "Near the end":\n  roll pile among (1, 2)\n  turn = p2')
    play = Play(game)
    play.step = play.engine.given(game.positions[0], lambda odds: odds.values[-1])
    assert (play.step.kind, play.sees()) == ("given", {"pile": "2", "turn": "p2"})


def test_a_secret_is_declared_for_each_pass():
    game = run("pass", CARDS, "secret s for p in Player: hand[p] from next(p) while true").game
    assert [(s.storage.name, s.at, s.watcher) for s in game.secrets] == [
        ("hand", (0,), 1),
        ("hand", (1,), 0),
    ]
    assert game.checks.count(ir.Check("secret", "s")) == 1


@pytest.mark.parametrize(
    ("condition", "is_met"),
    [
        ("pile > 0", None),
        ("all(pile > n for n in 1..3)", None),
        ("pile > 0 and (pile == 0 implies false)", None),
        ("pile == 8 implies true", 1),
        ("pile == 8 implies turn == p2 implies true", 0),
        ("players == 3 implies false", 0),
        ("(pile == 0 implies false) and (pile == 8 implies true)", 1),
        ("all(false for p in Player if pile == 0)", 0),
        ("all(at(n) for n in 1..3)", 0),
        ("at(8)", 1),
        ("any(true for p in Player)", None),
    ],
)
def test_the_premise_of_an_invariant(condition, is_met):
    defines = "define at(n: 0..9) = pile == n implies true\ndefine any(n: 0..9) = 1"
    game = game_of(NIM + f"{defines}\ninvariant i:\n  {condition}")
    assert values(game, game.subjects.values()) == ([] if is_met is None else [is_met])


def test_an_ensure_is_visited_only_when_its_premise_is_met():
    play = run("ensure a: n == 0 implies true\nensure b: n == 1 implies true", "var n: 0..1 = 0")
    assert [play.game.sites[site].name for site in play.step.visits] == ["only", "a"]
    assert play.game.ensures == ("a", "b")


def test_notes_reach_sites_and_assumptions():
    play = run(
        """
        source "first" at "page 4" by designer
        if n == 0:
            situation "nothing is left"
            assumed "a guess"
        """,
        'var n: 0..1 = 0\n  assumed "made up"',
    )
    phase, branch = (play.game.sites[site].notes for site in play.step.visits)
    assert (phase.source, phase.place, phase.authority) == ("first", "page 4", "designer")
    assert branch.situation == "nothing is left"
    assert {each.reason for each in play.game.assumptions} == {"a guess", "made up"}


def test_labels():
    text = NIM + (
        'labels:\n  action take "a" "take {n}"\n  var pile "heap"\n  value p6 "the last"\n'
        'variant bare "":\n  remove action take\n  add action rest: pass\n'
        '  add labels: var pile ""\nlabels: action rest "r"'
    )
    assert game_of(text).labels["action", "take"] == ("a", "take {n}")
    assert game_of(text, variants=["bare"]).labels["var", "pile"] == ("",)
    assert error_of(NIM + 'labels: var pil "x"').hint == "did you mean `pile`?"
    assert "`m`" in error_of(NIM + 'labels: action take "x" "{m}"').cause


@pytest.mark.parametrize("counts", ["2..3", "2, 3"])
def test_a_known_violation_names_one_player_count(counts):
    text = NIM + f'known terminates "it loops":\n  players {counts}'
    assert error_of(text).cause == "`players` takes one number here"
