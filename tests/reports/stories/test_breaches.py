import pytest

from engines import causes
from engines.steps import Breach
from reports.catalogues.finding import translator
from reports.stories.breaches import account
from reports.stories.words import Words
from rulespec import ir, loads
from tests.support.snippets import CARDS, Play, automatic, source

STORAGE = """
zone line: row of 1 Card, public
var n: 0..3 = 0
conserve Card
"""


def accounts(statements, language):
    spec = loads(source(CARDS, STORAGE, automatic(statements)))
    game = spec.game()
    step = Play(game).take().step
    words = Words(game, translator(spec, language))
    return [account(words, each.cause) for each in step.breaches], words.tr


@pytest.mark.parametrize(
    ("statements", "told"),
    [
        ("move 1 of ace from table to deck", "ace must be taken from table, which has 0 of them"),
        ("draw 2 from hand[p1] to deck", "2 must be drawn from"),
        ("move 2 of ace from deck to line", "line has room for only 1"),
        ("move line[1] to deck", "there is nothing at position 1"),
        ("move n - 1 of ace from deck to table", "the rules call for -1 pieces"),
        ("n = n - 1", "n would be -1, which the rules do not provide for"),
        ("n = 2 // n", "2 is divided by zero"),
        ("n = first(k for k in 1..3 if k < n)", "there is nothing to pick from"),
        ("roll n among (k for k in 1..3 if k < n)", "there is nothing to pick from"),
        ("add 1 of ace to table", "in the game is 4, but should be 3"),
        ("add 20 of ace to table", "but the game has only 3"),
        ("ensure raised: n == 1", "it is false after the last step"),
    ],
)
def test_what_the_engine_says_is_reworded_in_each_language(statements, told):
    (english, *_), _ = accounts(statements, "en")
    assert told in english and "`" not in english
    (chinese, *_), tr = accounts(statements, "zh-TW")
    assert not chinese.isascii() and all(context for context, _ in tr.missing)


def test_why_a_case_fails_stays_in_english_and_is_counted_as_untranslated():
    spec = loads(source(CARDS, automatic("pass")))
    words = Words(spec.game(), translator(spec, "zh-TW"))
    breach = Breach(ir.FAULTS, spec.game().phases[0].span, causes.ScriptFailed("legal"))
    assert account(words, breach.cause) == "the move is legal"
    assert words.tr.missing == {(None, "the move is legal")}
