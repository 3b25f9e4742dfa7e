"""`ask`, and rules that call themselves."""

from textwrap import dedent, indent

import pytest

from engines.messages import message
from rulespec import ir, loads
from tests.support.snippets import CARDS, Play, case_failures, error_of, game_of, source

TABLE = """
var turn: Player = p1
var coins[Player]: 0..99 = 0
var code: 0..3 = 2, hidden
phase deal:
    for p in Player:
        move ace from deck to hand[p]
    move two from deck to hand[p2]
    goto playing
"""


def spec(statements, *declarations, parameters=""):
    action = f"phase playing by turn:\n    action go{parameters}:\n"
    body = indent(dedent(statements).strip("\n"), " " * 8)
    return source(CARDS, TABLE, action + body, *declarations, players="3")


def played(text, *moves):
    play = Play(game_of(text)).take()
    for move in moves:
        play.take(move)
    return play


def waiting(play):
    actor = play.engine.actor(play.state)
    return play.engine.phase(play.state).name, play.game.seats.label(actor), [*play.legal()]


def coins(play):
    return [int(play.sees()[f"coins[p{n}]"]) for n in (1, 2, 3)]


def kept(play):
    """What the compiler's variables hold, apart from their first values."""
    return {
        each.label(at): play.state[each.cell(at)]
        for each in play.game.variables[1:]
        for at in each.instances()
        if each.internal and play.state[each.cell(at)] != each.initial
    }


ROUND = """
let bonus = coins[turn] + 5
for p in Player after turn if p != turn:
    ask p to discard(card in hand[p]):
        move card from hand[p] to table
        coins[p] += card.points
coins[turn] += bonus
"""


def test_an_effect_waits_for_each_choice_and_then_carries_on():
    play = played(spec(ROUND), "go")
    assert waiting(play) == ("go_discard", "p2", ["discard(ace)", "discard(two)"])
    assert waiting(play.take("discard(two)")) == ("go_discard", "p3", ["discard(ace)"])
    assert coins(play) == [0, 2, 0]
    assert waiting(play.take("discard(ace)")) == ("playing", "p1", ["go"])
    assert (coins(play), kept(play)) == ([5, 2, 5], {})


@pytest.mark.parametrize(
    ("ending", "zone", "moves", "result"),
    [
        ("or decline", "hand[p1]", ["take(ace)"], 11),
        ("or decline", "hand[p1]", ["decline"], 12),
        ("or decline", "table", ["decline"], 12),
        ("if able", "hand[p1]", ["take(ace)"], 11),
        ("if able", "table", [], 12),
        ("if able", "hand[p1] if card != ace", [], 12),
        ("or decline if able", "hand[p1]", ["decline"], 12),
        ("or decline if able", "table", [], 12),
    ],
)
def test_else_runs_unless_the_move_is_made(ending, zone, moves, result):
    text = f"ask p1 to take(card in {zone}) {ending}: coins[actor] = 1\nelse: coins[actor] = 2\n"
    play = played(spec(text + "coins[p1] += 10"), "go", *moves)
    assert (coins(play)[0], waiting(play)[0]) == (result, "playing")


def test_one_of_several_actions_is_chosen():
    text = """
        ask next(turn):
            action earn(n in 1..2): coins[actor] += n
            action rob:
                require coins[turn] > 0
                pass
            action stop: end
        coins[turn] += 1
    """
    play = played(spec(text), "go")
    assert waiting(play) == ("go_choice", "p2", ["earn(1)", "earn(2)", "stop"])
    assert coins(play.take("earn(2)")) == [1, 2, 0]
    assert "rob" in play.take("go").legal()


@pytest.mark.parametrize("leaving", ["goto playing", "end", "leave"])
def test_leaving_abandons_the_effect_and_all_that_it_kept(leaving):
    rules = f"""
        rule leave: goto playing
        rule offer(p: Player):
            while true, at most 3 times:
                ask p to quit or decline: {leaving}
    """
    text = "for p in Player after p2:\n    offer(p)\noffer(p1)\ncoins[p1] = 9"
    play = played(spec(text, rules), "go", "decline")
    assert kept(play)
    assert (coins(play.take("quit")), kept(play)) == ([0, 0, 0], {})


def test_a_while_counts_its_passes_across_steps():
    text = "while coins[p1] < 9, at most 2 times:\n    ask p1 to earn(n in (1, 8)): coins[p1] += n"
    assert waiting(played(spec(text), "go", "earn(1)", "earn(8)"))[0] == "playing"
    fault = played(spec(text), "go", "earn(1)", "earn(1)").step.fault
    assert "passes of this `while` would be 3" in message(fault.cause)


ECHO = """
rule echo(n: 1..9), at most 3 deep:
    ask turn to again or decline:
        for time in 1..2:
            relay(n + 1)
    say "{n}"
rule relay(n: 1..9): echo(n)
"""


def test_a_rule_may_call_itself_and_each_call_has_its_own_locals():
    play, said = played(spec("echo(1)", ECHO), "go"), []
    for move in ["again", "again", "decline", "decline", "decline"]:
        assert waiting(play)[0] == "echo_again"
        said.append(play.take(move).told())
    assert said == [[], [], ["3"], ["3", "2"], ["2", "1"]]
    assert (waiting(play)[0], kept(play)) == ("playing", {})


def test_going_too_deep_is_a_fault():
    fault = played(spec("echo(1)", ECHO), "go", "again", "again", "again").step.fault
    assert "the depth of `echo` would be 4" in message(fault.cause)


def test_recursion_needs_no_ask():
    rule = """
        rule tree(n: 0..9), at most 5 deep:
            coins[p1] += 1
            if n > 0:
                tree(n - 1)
                tree(n - 1)
    """
    assert coins(played(spec("tree(4)", rule), "go"))[0] == 31
    assert played(spec("tree(5)", rule), "go").step.fault


def test_one_ask_serves_each_zone_that_its_rule_is_given():
    rule = """
        rule burn(cards: bag of Card):
            ask p1 to burn(card in cards, more: handful of cards):
                let left = size(cards) - size(more)
                require left == 1
                coins[p1] += card.points + left
    """
    play = played(spec("move joker from deck to table\nburn(hand[p2])\nburn(table)", rule), "go")
    assert len(play.legal()) == 4
    assert waiting(play.take("burn(two, [ace])")) == ("burn_burn", "p1", ["burn(joker, [])"])
    assert coins(play.take("burn(joker, [])"))[0] == 3


def test_an_automatic_phase_and_a_then_block_may_ask():
    text = source("""
        var total: 0..99 = 0
        phase opening:
            ask p2 to start(n: 1..2): total += n
            goto voting
        phase voting by each p:
            action vote:
                ask p to confirm: total += 10 * ordinal(p)
            then:
                ask p1 to close: total += 4
                ensure grew: total == old(total) + 34
                end
    """)
    play = played(text, "start(2)", "vote", "confirm", "vote", "confirm", "close")
    assert (play.sees()["total"], play.breached, kept(play)) == ("36", [], {})
    assert play.engine.is_over(play.state)


@pytest.mark.parametrize(("gain", "breached"), [(3, []), (2, ["ensure:whole"])])
def test_old_looks_back_to_the_start_of_its_own_rule_or_action(gain, breached):
    text = f"""
        coins[p1] += 1
        ask p2 to give:
            coins[p1] += 2
            ensure own: coins[p1] == old(coins[p1]) + 2
        ensure whole: all(coins[q] == old(coins[q]) + ({gain} if q == p1 else 0) for q in Player)
    """
    assert played(spec(text), "go", "give", "go", "give").breached == breached


def test_phase_and_actor_are_those_of_the_ask_while_it_waits():
    rest = """
        rule tip: coins[actor] += 1
        case asked "?":
            given: goto playing
            play go
            expect phase == go_agree and actor == p3
            play agree
            expect phase == playing and coins[p3] == 1
    """
    assert case_failures(spec("ask previous(actor) to agree: tip", rest)) == {}


@pytest.mark.parametrize(
    ("before", "value", "visibility"),
    [
        ("pass", "coins[p1] % 4", "public"),
        ("pass", "min(3, size(hand[p2]))", "public"),
        ("pass", "code", "hidden"),
        ("reveal code", "code", "public"),
        ("reveal code to p2", "code", "hidden"),
        ("reveal code\nroll code", "code", "hidden"),
        ("reveal hand[p2]", "min(3, hand[p2][ace])", "public"),
        ("pass", "n + 1", "private"),
        ("pass", "(n + code) % 4", "hidden"),
    ],
)
def test_a_kept_value_is_seen_as_what_it_comes_from(before, value, visibility):
    text = f"{before}\nlet held = {value}\nask p2 to wait: pass\ncode = held"
    game = game_of(spec(text, parameters="(secret n: 0..1)"))
    assert [n.visibility for n in game.variables if n.name == "go.held"] == [visibility]


@pytest.mark.parametrize(
    ("text", "visibility"),
    [
        ("if coins[p1] == 0: wait\nelse: wait", "public"),
        ("if code == 0: wait\nelse: wait", "hidden"),
        ("for n in 0..3 if n == code: wait", "hidden"),
        ("for n in 0..3:\n    if n == code: wait\n    ask p1 to other: pass", "hidden"),
    ],
)
def test_the_place_is_hidden_if_a_secret_decides_it(text, visibility):
    game = game_of(spec(text, "rule wait:\n    ask p2 to nod: pass"))
    assert {each.visibility for each in game.variables if each.is_kept} == {visibility}


def test_an_ask_is_named_after_where_it_stands():
    rules = "rule ace.use:\n    ask p1 to nod: pass\nphase go_nod:\n    ask p1 to nod: end"
    game = game_of(spec("ask p1 to nod: ace.use\nask p1 to nod: goto go_nod", rules))
    assert game.phase_names.labels[3:] == ("go_nod_2", "go_nod_3", "ace_nod", "go_nod_nod", "over")


def test_an_ask_that_an_option_cuts_off_may_still_be_named():
    rest = 'option on: bool = false\nstrategy shy "No":\n    nod(n) only if n == 1'
    text = spec("if on:\n    ask p1 to nod(n: 1..2): pass", rest)
    assert waiting(played(text, "go"))[0] == "playing"
    assert all(
        len(game_of(text, options=[f"on={v}"]).strategies[0].tests) for v in ("true", "false")
    )


def test_ask_is_still_a_name():
    text = spec("ask\nask = 2", "var ask: 0..2 = 0\nrule ask: coins[p1] = 7")
    play = played(text, "go")
    assert (coins(play)[0], play.sees()["ask"]) == (7, "2")
    assert not any(isinstance(each, ir.Variable) and each.is_kept for each in play.game.storages)


ASK = "ask p2 to nod: pass\n"
GIVEN = 'rule wait:\n    ask p1 to nod: pass\ncase c "?":\n    given:\n        {}\n    expect true'
VARIANT = 'variant v "V":\n    replace action nod: end'


@pytest.mark.parametrize(
    ("text", "more", "cause"),
    [
        (ASK + "coins[actor] = 1", "", "is read after an `ask`"),
        (ASK + "tip", "rule tip: coins[actor] = 1", "is read after an `ask`"),
        (ASK + "goto go_nod", "", "is the phase of an `ask`"),
        (ASK + "else: pass", "", "nothing can lead to this `else`"),
        (ASK + "ensure e: old(9 // code) > 0", "", "nothing that can fault"),
        ("ask p1 to drop(c: handful of deck) if able: pass", "", "cannot try every handful"),
        ("ask p1 to decline or decline: pass", "", "`decline`"),
        ("ask p1 or decline:\n    action a: pass", "", "follows a single action"),
        ("ask p1:\n    unseen action a: pass", "", "cannot be unseen"),
        ("ask p1:\n    coins[p1] = 1", "", "expected `action`"),
        ("ask 3 to nod: pass", "", "expected a `Player`"),
        ("pass", GIVEN.format("wait"), "cannot stop to `ask`"),
        ("pass", GIVEN.format("ask p1 to b: pass"), "cannot stop to `ask`"),
        (ASK, VARIANT, "belongs to an `ask`"),
        ("a", "rule a: b\nrule b: a", "depends on itself"),
        ("a", "rule a, at most 2 deep: b\nrule b: b", "depends on itself"),
        ("a", "rule a, at most 99 deep: a", "outside 1..20"),
        ("a", "rule a, at most 20 deep:\n    for n in 1..9: a", "too many operations"),
    ],
)
def test_what_cannot_be_right_is_refused(text, more, cause):
    assert cause in error_of(spec(text, more)).cause


def test_labels_name_an_asks_phase_and_actions():
    labels = 'labels:\n    phase go_discard "an attack"\n    action discard "drop" "drop {card}"'
    loaded = loads(spec(ROUND, labels))
    loaded.validate()
    assert loaded.game().labels["phase", "go_discard"] == ("an attack",)
