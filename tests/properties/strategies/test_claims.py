import pytest

from tests.support.verdicts_of import VAST, result_of

NIM = """
var pile: 0..41 = 41
var turn: Player = p1
var bet[Player]: 1..3 = 1, private
phase playing by turn:
    action take(n: 1..3):
        require n <= pile
        pile -= n
        if pile == 0:
            end
        turn = next(turn)
ranking p by turn == p
"""
MIRROR = "(pile - n) % 4 == 0"
IN_POSITION = "turn == p1 and pile % 4 == 0 and pile > 0"


def claim(test=MIRROR, start=IN_POSITION, *more, rules=(NIM,)):
    lines = [f"take(n) only if {test}", "by p2", f"from {start}", "keeps phase != over or wins(p2)"]
    body = "\n".join(f"    {line}" for line in (*lines, *more))
    return result_of((*rules, f'strategy plan "A plan":\n{body}'), "strategy:plan")


@pytest.mark.parametrize(("rules", "method"), [((NIM,), "exhaustive"), ((VAST, NIM), "z3")])
def test_a_strategy_that_works(rules, method):
    result = claim(rules=rules)
    assert (result.verdict, result.method, result.vacuous) == ("proved", method, False)


@pytest.mark.parametrize("rules", [(NIM,), (VAST, NIM)], ids=["small", "vast"])
@pytest.mark.parametrize(
    ("test", "words"),
    [
        ("n == 1", "what it `keeps` is false"),
        (f"{MIRROR} and pile > 9", "p2 has no legal move that the strategy allows"),
        (f"{MIRROR} and bet[p1] == 1", "reads `bet[p1]`, which p2 cannot see"),
    ],
)
def test_a_strategy_that_fails(rules, test, words):
    result = claim(test, rules=rules)
    steps = result.witness.finding.steps
    assert result.verdict == "violated" and words in result.witness.finding.breach.message
    assert steps[0].before == result.game.initial


def test_a_strategy_may_read_what_its_player_sees():
    assert claim(f"{MIRROR} and bet[turn] == 1", rules=(VAST, NIM)).verdict == "proved"


@pytest.mark.slow
def test_a_given_is_never_assumed():
    rare = f"{MIRROR} and not (pile == 5 and dealt == 123456789)"
    vast = VAST.replace("noise", "dealt").replace(", hidden", "")
    start, given = IN_POSITION, "given dealt != 123456789"
    assert claim(rare, start, given, rules=(vast, NIM.replace("41", "11"))).verdict == "violated"


@pytest.mark.slow
@pytest.mark.parametrize("rules", [(NIM,), (VAST, NIM)], ids=["small", "vast"])
def test_a_claim_whose_start_is_out_of_reach_is_vacuous(rules):
    result = claim("n == 1", "turn == p2 and pile == 41", rules=rules)
    assert (result.verdict, result.vacuous) == ("proved", True)


@pytest.mark.slow
def test_a_start_that_one_play_in_a_billion_reaches_is_found():
    result = claim("n == 1", f"{IN_POSITION} and noise == 123456789", rules=(VAST, NIM))
    assert result.verdict == "violated"
