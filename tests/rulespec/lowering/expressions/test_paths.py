"""Searches of random boards give what a brute force gives, in each of the three engines."""

import random
from itertools import combinations, product
from math import inf

import pytest

from engines.reference import Reference
from engines.simulation.reference_runner import ReferenceRunner, states_of
from engines.symbolic.engine import Symbolic
from engines.symbolic.smt.terms import TooMuchWork
from engines.symbolic.smt.traversal import Evaluator
from rulespec import limits
from tests.support.conformance import assert_engines_agree, random_setup
from tests.support.snippets import automatic, error_of, game_of, run, source, value

STATE = """
var open[Item]: bool = false
var cost[Item]: 0..3 = 0
var free[Place]: bool = false
var a: Place = {first}
var b: Place = {first}
var answer[1..{count}]: -1..9999999 = 0
phase only:
    for x in Item:
        roll open[x] among (true, true, false)
        roll cost[x]
    for x in Place:
        roll free[x] among (true, true, false)
    roll a
    roll b
    goto asking
phase asking:
"""
OPEN = "through x in Item if open[x]"
PAST = f"{OPEN} past y in Place if free[y]"


def distances(model, *, past=False):
    """Floyd and Warshall's, between all places."""
    places = range(len(model["free"]))
    far = {(a, b): inf for a in places for b in places}
    far |= {(a, a): 0 for a in places if model["by_link"] or model["open"][a]}
    for link, ends in enumerate(model["links"]):
        for a, b in (ends, ends[::-1]):
            item = link if model["by_link"] else b
            if model["open"][item] and far[a, a] == 0:
                far[a, b] = min(far[a, b], model["cost"][item])
    for middle in (each for each in places if model["free"][each] or not past):
        for a, b in product(places, places):
            far[a, b] = min(far[a, b], far[a, middle] + far[middle, b])
    return far


def longest_by_euler(model):
    """Links make a path if they hang together, and at most two places have an odd number."""
    links, best = [n for n, is_open in enumerate(model["open"]) if is_open], 0
    for chosen in (c for size in range(len(links)) for c in combinations(links, size + 1)):
        ends = [end for n in chosen for end in model["links"][n]]
        joined = {ends[0]}
        for n in chosen * len(chosen):
            joined |= {*model["links"][n]} if joined & {*model["links"][n]} else set()
        if joined == {*ends} and sum(ends.count(each) % 2 for each in joined) <= 2:
            best = max(best, sum(model["cost"][n] for n in chosen))
    return best


def longest_past(model, here=None, used=()):
    return max(
        (
            1 + (longest_past(model, b, (*used, n)) if model["free"][b] else 0)
            for n, ends in enumerate(model["links"])
            for a, b in (ends, ends[::-1])
            if here in (None, a) and model["open"][n] and n not in used
        ),
        default=0,
    )


def answers(model):
    far, a, b = distances(model), model["a"], model["b"]
    places = range(len(model["free"]))
    groups = [[y for y in places if far[x, y] < inf] for x in places]
    firsts = {group[0] for group in groups if len(group) > model["by_link"]}
    free = [x for x in places if model["free"][x]]

    def length(found):
        return -1 if found == inf else found

    yield f"1 if connected(a, b {OPEN}) else 0", far[a, b] < inf
    yield f"1 if b in group(a {OPEN}) else 0", far[a, b] < inf
    yield f"size(group(a {OPEN}))", len(groups[a])
    yield f"size(groups({OPEN}))", len(firsts)
    squares = "sum(ordinal(p) * ordinal(p) for p in {})".format
    yield squares(f"group(a {OPEN})"), sum((x + 1) ** 2 for x in groups[a])
    yield squares(f"groups({OPEN})"), sum((x + 1) ** 2 for x in firsts)
    yield f"shortest_path(a, b {OPEN} by cost[x] otherwise -1)", length(far[a, b])
    yield (
        f"shortest_path((a, b), (p for p in Place if free[p]) {OPEN} by cost[x] otherwise -1)",
        length(min((far[x, y] for x in (a, b) for y in free), default=inf)),
    )
    if model["by_link"]:
        far = distances(model, past=True)
        yield f"size(group(a {PAST}))", sum(far[a, y] < inf for y in places)
        yield f"shortest_path(a, b {PAST} by cost[x] otherwise -1)", length(far[a, b])
        yield f"longest_path({OPEN} by cost[x])", longest_by_euler(model)
        yield f"longest_path({PAST})", longest_past(model)


def random_graph(seed):
    rng = random.Random(seed)
    links = [tuple(rng.sample(range(6), 2)) for _ in range(8)]
    listed = ", ".join(f"t{a} to t{b}" for a, b in links)
    return f"enum Place: t0, t1, t2, t3, t4, t5\nlinks Item between Place: {listed}", links, True


def grid(width, height, layout):
    def touch(a, b):
        across, down = b % width - a % width, b // width - a // width
        if abs(across) == abs(down) == 1:
            return "diagonals" in layout or (layout == "hexes" and across != down)
        return abs(across) + abs(down) == 1

    links = [pair for pair in combinations(range(width * height), 2) if touch(*pair)]
    return f"board Place: {width} by {height} {layout}\ntype Item = Place", links, False


class Trial:
    def __init__(self, declared, links, by_link):
        self.shape = {"links": links, "by_link": by_link}
        places = 6 if by_link else links[-1][1] + 1
        closed = [0] * (len(links) if by_link else places)
        blank = {"open": closed, "cost": closed, "free": [0] * places, "a": 0, "b": 0}
        asked = [text for text, _ in answers(self.shape | blank)]
        head = STATE.format(first="t0" if by_link else "a1", count=len(asked))
        body = "".join(f"    answer[{n + 1}] = {text}\n" for n, text in enumerate(asked))
        self.game = game_of(source(declared, f"{head}{body}    end"))
        self.setup = random_setup(self.game)

    def endings(self, count):
        runner = ReferenceRunner(self.game, self.setup)
        return [list(states_of(runner.steps(number)))[-1] for number in range(count)]

    def read(self, state, name):
        variable = next(each for each in self.game.variables if each.name == name)
        return (
            list(state[variable.base :][: variable.length])
            if variable.indices
            else state[variable.base]
        )

    def expected(self, state):
        model = {name: self.read(state, name) for name in ("open", "cost", "free", "a", "b")}
        return [int(found) for _, found in answers(self.shape | model)]


SMALL = [
    random_graph(0),
    random_graph(1),
    grid(3, 3, "hexes"),
    grid(3, 2, "squares with diagonals"),
]


@pytest.mark.parametrize("board", SMALL)
def test_the_reference_and_symbolic_engines_give_the_brute_forces_answers(board):
    trial = Trial(*board)
    symbolic = Symbolic(trial.game)
    cells, (asking,) = symbolic.cells, symbolic.transitions(1)
    after = asking.exits[trial.game.over].changes
    assert not asking.risks
    for state in trial.endings(25):
        expected = trial.expected(state)
        assert trial.read(state, "answer") == expected
        model = Evaluator(lambda each, state=state: cells.value_in(state, cells.addresses[each]))
        found = [model(after.get(at, 0)) for at in range(len(state))]
        assert trial.read(found, "answer") == expected


@pytest.mark.slow
@pytest.mark.parametrize("board", [random_graph(2), grid(9, 7, "squares")])
def test_the_native_engine_gives_them_too(board):
    trial = Trial(*board)
    assert_engines_agree(trial.game, trial.setup, range(20))
    for state in trial.endings(2):
        assert trial.read(state, "answer") == trial.expected(state)


GO = """
board Cell: 9 by 7 squares
subset Top: c in Cell if c.y == 1
var stone[Cell]: bool = true
var height[Top]: 0..9 = 2
var zero: 0..1 = 0
var spot: Cell or none = none
"""


def test_a_group_is_found_before_the_loop_that_removes_it():
    body = """
    for c in Cell if c.x == 3: stone[c] = false
    for c in group(i1 through s in Cell if stone[s]): stone[c] = false
    say "{count(stone[c] for c in Cell)}"
    """
    assert run(body, GO).told()[0] == "14"


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("shortest_path(a1, d1 through c in Top by height[c])", "6"),
        ("connected(a1, a2 through c in Top)", "false"),
        ("connected(Top, neighbours(a7) through c in Cell if c.x == 2)", "true"),
        ("spot in group(a1 through c in Cell)", "false"),
        ("shortest_path(a1, i7 through c in Top)", "fault: `shortest_path` is given nothing"),
        ("shortest_path(a1, b1 through c in Top by zero - 1)", "fault: the length of a step"),
        ("connected(spot, a1 through c in Cell)", "fault: the place would be none"),
        (
            "connected(a1, a1 through c in Cell if c == i7 and 1 // zero == 1)",
            "fault: 1 is divided",
        ),
    ],
)
def test_subsets_sets_and_faults(expression, expected):
    assert value(expression, GO).startswith(expected)


def test_places_that_depend_only_on_parameters():
    column = "(c for c in Cell if c.x == 9 // n and c.y > 2 * n)"
    way = "through c in Cell if stone[c] otherwise -1"
    far = f"define far(n: 0..4) = shortest_path(a1, {column} {way})"
    for define in (far, far.replace("0..4", "1..4")):
        assert [value(f"far({n} + zero * 0)", GO, define) for n in (1, 3, 4)] == ["10", "8", "-1"]
    assert value("far(zero)", GO, far) == "fault: 9 is divided by zero"


def test_a_search_of_constants_is_a_constant():
    far = "option far: 0..99 = shortest_path(a1, c1 through c in Cell if c.x != 2 or c.y == 7)"
    assert value("far", GO, far) == "14"


def test_a_specs_own_names_hide_the_built_ins():
    own = """
    var through: 0..9 = 2
    define group(n: 0..9) = n + 1
    define connected(yes: bool) = yes
    define neighbours(c: Cell) = count(true for n in neighbours(c))
    """
    asked = "connected(through not in (1, 3)) and 3 in group(through) and neighbours(a1) == 2"
    assert value(f"{asked} and connected(a1, b1 through c in Top)", GO, own) == "true"


DENSE = """
board Cell: 5 by 5 squares
links Side between Cell
var rows: 1..5 = 1
var length: 0..40 = 0
"""
LONGEST = automatic(
    "roll rows among (1, 2, 5)\nlength = longest_path(through s in Side if s.to.y <= rows)"
)


@pytest.mark.slow
def test_too_many_paths_are_a_fault_in_both_running_engines(monkeypatch):
    monkeypatch.setattr(limits, "PATHS", 150_000)
    game = game_of(source(DENSE, LONGEST))
    setup = random_setup(game)
    assert_engines_agree(game, setup, range(6))
    step = Reference(game).step(game.initial, None, lambda odds: 5)
    assert "`longest_path` has tried would be 150001" in step.fault.message


@pytest.mark.slow
@pytest.mark.parametrize(
    "spec",
    [
        (DENSE, LONGEST),
        (
            "board Cell: 19 by 19 squares\nvar stone[Cell]: bool = false",
            automatic("stone[a1] = connected(a1, b9 through c in Cell if stone[c])"),
        ),
    ],
)
def test_the_symbolic_engine_steps_aside_from_a_large_search(spec):
    with pytest.raises(TooMuchWork):
        Symbolic(game_of(source(*spec))).transitions(0)


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("connected(a1, b1)", "`connected` needs a `through`"),
        ("connected(a1 through c in Cell)", "`connected` is given 1 argument"),
        ("connected(a1, b1 through Cell)", "expected `NAME in TYPE`, but found `Cell`"),
        ("connected(a1, b1 through c in Cell by 2)", "`connected` takes no `by`"),
        ("connected(a1, p1 through c in Cell)", "expected a `Cell`, but `p1` is a `Player`"),
        ("connected(p1, p2 through p in Player)", "`Player` is neither a cell nor a region"),
        ("connected(1, 2 through n in 1..2)", "`1..2` is neither a cell nor a region"),
        ("distance(a1, b1 through c in Cell)", "`distance` takes no `through`"),
        ("longest_path(through c in Cell)", "`longest_path` needs a type of links"),
        ("group(a1 through c in Cell)", "`group` gives several places, not one value"),
        ("size(groups(through c in ray(a1, east)))", "a path goes through the values of a type"),
    ],
)
def test_misuse(expression, cause):
    assert error_of(source(GO, automatic(f"let x = {expression}"))).cause == cause
