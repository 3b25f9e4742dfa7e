import pytest

from rulespec import InputError, catalogue, load, loads
from tests.support.snippets import CARDS, automatic, error_of, errors_of, source

STATE = "var turn: Player = p1\nvar coins[Player]: 0..9 = 0\nvar done: bool = false\nrule pay: pass"


@pytest.mark.parametrize(
    ("statement", "marked", "cause", "hint"),
    [
        ("trun = p1", "trun", "no variable `trun`", "did you mean `turn`?"),
        ("done = coin[p1] > 0", "coin", "nothing called `coin`", "did you mean `coins`?"),
        ("done = True", "True", "nothing called `True`", "did you mean `true`?"),
        ("move 1 of ase from deck to table", "ase", "`ase`", "did you mean `ace`?"),
        ("draw 1 from dek to table", "dek", "`dek`", "did you mean `deck`?"),
        ("done = ace.point > 0", "point", "no attribute of `Card`", "did you mean `points`?"),
        ("goto onli", "onli", "no phase `onli`", "did you mean `only`?"),
        ("goto", "goto", "`goto` is incomplete", "the rest"),
        ("move 1 from deck to table", "1", "expected a kind or a handful", "`move N of KIND"),
        ("pai", "pai", "no rule `pai`", "did you mean `pay`?"),
        ("done = sise(deck) > 0", "sise", "no function `sise`", "did you mean `size`?"),
        ("for p in Players: pass", "Players", "no type `Players`", "did you mean `Player`?"),
        ("mvoe 1 of ace from deck to table", "mvoe", "no statement", "did you mean `move`?"),
        ("draw 1 form deck to table", "form", "expected `from`", "did you mean `from`?"),
        ("if turn = p1: pass", "=", "expected `:`", "did you mean `==`?"),
        (
            "if coins[p1]: pass",
            "coins[p1]",
            "expected true or false",
            "did you mean `coins[p1] > 0`?",
        ),
        ("coins[p1] = done", "done", "expected a number", "did you mean `(1 if done else 0)`?"),
        ("turn = 1", "1", "expected a `Player`", "did you mean `p1`?"),
        ("turn += 1", "turn", "expected a number", "did you mean `next(turn)`"),
        ("done = deck > 0", "deck", "is a bag of `Card`", "did you mean `size(deck)`"),
        ("coins = 1", "coins", "takes 1 index, not 0", "did you mean `coins[Player]`?"),
        ("pay(1)", "pay", "takes 0 arguments, not 1", "did you mean `pay`?"),
        ("deck[ace] -= 1", "deck", "cannot be changed", "did you mean to `move` pieces?"),
        ("let x = 1\nx = 2", "x", "cannot be changed", "only a `var` can be set"),
        ("coins[p1] = 3 / 2", "/", "unexpected character", "divide with `//`"),
        ("coins[p1] = 1.5", "1.5", "only whole numbers", "smaller units"),
        ("done = old(done)", "old(done)", "belongs in an `ensure`", "`let`"),
        ("require done", "require done", "at the start of an action", "move it up"),
        ('say "{turn"', "{", "has no partner", "`{{`"),
        ('say "{trun}"', "trun", "`trun`", "did you mean `turn`?"),
        ('sorce "a note"', "sorce", "no statement", "did you mean `source`?"),
        ("draw from deck to table", "from", "how many to draw", "`draw 1 from`"),
        ("done = len(deck) > 0", "len", "no function `len`", "did you mean `size`?"),
        ("done = deck.points > 0", "deck", "expected one piece", "`the(deck).points`"),
        ("done = deck.size > 0", "deck", "expected one piece", "`size(deck)`"),
        (
            "coins[p1] = count(p for p in Player if coins[p] > 0)",
            "p",
            "expected true or false",
            "`count(coins[p] > 0 for p in Player)`",
        ),
        ("if done: pass\nelse if done: pass\nelse: pass", "if", "expected `:`", "`elif`"),
        ("done = (true", "(", "never closed", "add a `)`"),
    ],
)
def test_a_mistake_gets_its_place_its_cause_and_a_hint(statement, marked, cause, hint):
    found = error_of(source(CARDS, STATE, automatic(statement)))
    assert found.span.text == marked and cause in found.cause and hint in found.hint


@pytest.mark.parametrize(
    ("declaration", "code"),
    [
        ("rulespec 2", "version"),
        ("var turn: bool = true", "duplicate"),
        ("enum Suit: done, other", "duplicate"),
        ("var x: 0..3 = 4", "constant"),
        ("var x: 0..coins[p1] = 0", "constant"),
        ("var x: int = 0", "type"),
        ("var x: bool = true, private", "type"),
        ("define a = b\ndefine b = a", "cycle"),
        ("rule again: again", "cycle"),
        ("phase open:\n  if done: end", "falls-through"),
        ('include "absent.rules"', "no-file"),
        ('pieces Tile from "absent.csv"', "no-file"),
        ('variant v "": set nothing = 1', "unknown-name"),
        ('case c "":\n  with absent\n  expect done', "unknown-name"),
        ('case c "": play absent', "unknown-name"),
        ("rule unused(z: bag of Crad): pass", "unknown-name"),
        ("rule unused(z: bag of Card): trun = p1", "unknown-name"),
    ],
)
def test_bad_declarations(declaration, code):
    found = errors_of(source(CARDS, STATE, automatic("pass"), declaration))
    assert {each.code for each in found} == {code}
    assert all(each.span.line_text in declaration and each.hint for each in found)


@pytest.mark.parametrize(
    ("declaration", "hint"),
    [
        ("players 2-4", "`2..4`"),
        ("var safe: bool", "`= false`"),
        ("var bid[Player]: 0..3, private", "`= VALUE`"),
        ('variant v "": ace.copies = 5', "put `set` before it"),
        ('variant v "": rule pay: pass', "put `replace` or `add` before it"),
    ],
)
def test_a_declaration_written_as_one_might_guess(declaration, hint):
    assert hint in error_of(declaration).hint


def test_one_run_reports_each_mistake_in_a_block_once():
    actions = """
        phase a by trun:
            action b:
                let x = oops
                require x > 0
                require dne
                if don:
                    coins[p1] = x
                    turn = 3
                else:
                    pai
                reveal x
            action c: goto z
        case d "":
            expect true
    """
    found = errors_of(source(STATE, actions))
    assert [each.span.text for each in found] == ["trun", "oops", "dne", "don", "3", "pai", "z"]


def test_one_run_reports_several_mistakes_of_syntax():
    text = "var a 0..1\nrule b:\n  x = \n  if y\n    pass\n  goto 1 2\n"
    text += 'rule c:\n  x = $\n  say "\nzoen d'
    assert [each.span.line for each in errors_of(text)] == [1, 3, 4, 6, 8, 9, 10]


@pytest.mark.parametrize("name", ["tic_tac_to.rules", "tic_tac_toe", "barnyard-rondup"])
def test_a_missing_spec_gets_a_suggestion(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tic_tac_toe.rules").touch()
    with pytest.raises(InputError, match=r"did you mean `(tic_tac_toe\.rules|barnyard-roundup)`"):
        load(name)


def test_what_is_never_used_is_warned_of():
    text = source("""
        enum Idle: a, b
        enum Named: c, d
        var idle_var: bool = true
        var in_variant: bool = true
        option idle_option: 0..1 = 0
        define idle_define = c
        rule idle_rule: pass
        metric idle_metric
        ambiguity excused "?":
            inert "nothing turns on it"
            reading r ""
        phase first:
            let idle_let = 1
            end
        phase idle_phase: goto idle_phase
        variant v "":
            set idle_option = 1
            replace phase first:
                in_variant = false
                end
    """)
    found = loads(text).warnings()
    idle = ["var", "option", "define", "rule", "metric", "let", "phase"]
    assert [each.span.text for each in found] == ["Idle", *(f"idle_{name}" for name in idle)]
    assert {each.severity for each in found} == {"warning"}


@pytest.mark.parametrize("game", catalogue.shipped())
def test_shipped_games_have_no_warnings(game):
    assert load(game).warnings() == []
