"""Specs that fill a board at random, and then ask one of many questions about it.

The questions are what authors write: lines, counts, rays and neighbours, some of which can fault.
"""

from dataclasses import dataclass, field, replace
from random import Random

_SIZES = (3, 3), (4, 3), (5, 4), (7, 6), (8, 8), (9, 8), (13, 11)
_SHAPES = "squares", "squares with diagonals", "hexes"
_NUMBERS = "count", "sum", "min(", "max", "first", "highest", "lowest", "size"
_ORDERS = "==", "!=", "<", "<=", ">", ">="

_HEAD = """players 2
board Cell: {columns} by {rows} {shape}
pieces Card(cost: 0..9):
{kinds}
zone deck: bag of Card, public, full
zone hand[Player]: bag of Card, public
zone line: row of 9 Card, public
var stone[Cell]: Player or none = none
var height[Cell]: 0..3 = 0
var grid[1..{columns}][1..{rows}]: Player or none = none
var mover: Player = p1
var spot: Cell = a1
var guard: Cell or none = none
var k: 0..4 = 0
var bias: 1..9 = 1
var die: 0..9 = 0
var which: 0..{last} = 0
var answer: -9999..9999 = 0
define mine(x: -9..30, y: -9..30, p: Player) = (
    x in 1..{columns} and y in 1..{rows} and grid[x][y] == p)
{defines}
metric told "Told" = answer
phase filling:
    roll bias
    for c in Cell:
        roll die
        stone[c] = none if die == 9 or die == bias else p1 if die < bias else p2
        grid[c.x][c.y] = stone[c]
        height[c] = (die + bias) % 4
    roll mover
    roll spot
    roll k
    guard = none if k == 0 else spot.west
    draw 2 * k from deck to line
    draw bias // 2 from deck to hand[p1]
    draw 2 from deck to hand[p2]
    stone[spot] = mover
    grid[spot.x][spot.y] = mover
    roll which
"""


@dataclass(frozen=True)
class _Names:
    """What is in scope. The last of each sort is the likeliest to be read."""

    cells: tuple = ("spot",)
    numbers: tuple = ("k",)
    depth: int = 2


@dataclass
class _Writer:
    rng: Random
    columns: int
    rows: int
    defines: list = field(default_factory=list)
    named: int = 0

    def one(self, *options):
        chosen = self.rng.choice(options)
        return chosen() if callable(chosen) else chosen

    def fresh(self):
        self.named += 1
        return f"v{self.named}"

    def recent(self, names):
        return names[-1] if self.rng.random() < 0.75 else self.rng.choice(names)

    def player(self):
        return self.one("mover", "mover", "next(mover)", "p1", "p2")

    def owner(self):
        return self.one(self.player, self.player, "none")

    def small(self, names):
        return self.one(lambda: self.rng.randint(0, 4), lambda: self.recent(names.numbers))

    def cells(self, names):
        """Clauses, and the names within them."""
        c, near, d = self.fresh(), self.recent(names.cells), self.fresh()
        whole = [f"for {c} in Cell"] * 4 if names.cells == ("spot",) else []
        clauses = self.one(
            *whole,
            *whole,
            f"for {c} in neighbours({near})",
            f"for {c} in ray({near}, {self.one('east', 'west')})",
            f"for {d} in Direction for {c} in ray({near}, {d}) if distance({near}, {c}) < 3",
            f"for {c} in Cell if {c}.x == {near}.x",
            f"for {c} in (a1, b2, c3)",
        )
        inside = replace(names, cells=(*names.cells, c), depth=names.depth - 1)
        if self.rng.random() < 0.4:
            word = "and" if " if " in clauses else "if"
            clauses += f" {word} {self.test(replace(inside, depth=0))}"
        return clauses, inside

    def number(self, names):
        c = self.recent(names.cells)
        plain = f"{c}.x", f"{c}.y", f"height[{c}]", f"({c}.x + {c}.y) % 3", self.small(names)
        if names.depth <= 0:
            return self.one(*plain, f"(2 if stone[{c}] == mover else {c}.y)")
        clauses, inside = self.cells(names)
        each, otherwise = inside.cells[-1], self.one("", " otherwise 0")
        pick = self.one("min", "max", "first")
        return self.one(
            *[lambda: f"count({self.test(inside)} {clauses})"] * 2,
            lambda: f"sum({self.number(replace(inside, depth=0))} {clauses})",
            lambda: f"{pick}({self.number(inside)} {clauses}{otherwise})",
            f"{self.one('highest', 'lowest')}({each} {clauses} by {each}.y).x",
        )

    def test(self, names):
        c, other = self.recent(names.cells), self.rng.choice(names.cells)
        flat, order = replace(names, depth=0), self.one(*_ORDERS)
        if self.rng.random() < 0.3:
            word = self.one("and", "or", "and not", "or not")
            return f"({self.test(flat)} {word} {self.test(names)})"
        if names.depth > 0 and self.rng.random() < 0.6:
            clauses, inside = self.cells(names)
            return self.one(
                lambda: f"{self.one('any', 'all')}({self.test(inside)} {clauses})",
                lambda: f"({self.number(names)} {order} {self.small(names)})",
                lambda: f"{self.defined(names)}({c})",
            )
        return self.one(
            *[f"(stone[{c}] {self.one('==', '!=')} {self.owner()})"] * 5,
            f"(stone[{c}] == stone[{other}])",
            f"({self.number(flat)} {order} {self.number(flat)})",
            f"({c}.east != none and stone[{c}.east] == {self.owner()})",
            f"({c} != guard)",
            f"adjacent({c}, {other})",
            f"mine({c}.x + 1, {c}.y - 1, {self.player()})",
            self.one(
                f"(stone[{c}] != none or stone[{c}.east] == p1)",
                f"(height[{c}] < 3 or adjacent(guard, {c}))",
                f"(6 // ({c}.x + height[{c}] - 2) > 1)",
            ),
        )

    def defined(self, names):
        name, c = self.fresh(), self.fresh()
        body = self.test(_Names(("spot", c), depth=names.depth))
        self.defines.append(f"define {name}({c}: Cell) = {body}")
        return name

    def lines(self):
        x, y, i, dx, dy, name = (self.fresh() for _ in range(6))
        length, p = self.rng.randint(2, 3), self.player()
        cells = f"for {x} in 1..{self.columns} for {y} in 1..{self.rows}"
        run = f"mine({x} + {i} * {dx}, {y} + {i} * {dy}, {p}) for {i} in 0..{length}"
        test = self.one(f"all({run})", f"count({run}) >= {length}")
        op, ways = self.one("any", "count"), f"for {dx} in 0..1 for {dy} in -1..1"
        unguarded = f"all(grid[{x} + {i}][{y}] == {p} for {i} in 0..{length - 1})"
        form = self.rng.randrange(5)
        if form == 0:
            self.defines.append(f"define {name}({dx}: -1..1, {dy}: -1..1) = any({test} {cells})")
            slopes = f"count({name}(1, {i}) for {i} in -1..1)"
            return self.one(f"{name}(1, 1) or {name}(1, -1)", slopes)
        if form == 1:
            self.defines.append(
                f"define {name}({x}: 1..{self.columns}, {y}: 1..{self.rows}) = any({test} {ways})"
            )
            return f"{name}(spot.x, spot.y)"
        if form == 2:
            some = f"for {y} in 1..{self.rows} for {x} in 1..k"
            return f"{op}({unguarded} {self.one(cells, some)})"
        return f"{op}({test} {self.one(f'{cells} {ways}', f'{ways} {cells}')} if {dx} + {dy} > 0)"

    def pieces(self):
        c, i, p = self.fresh(), self.fresh(), self.player()
        return self.one(
            f"count({c} in hand[{p}] and {c}.cost > k for {c} in Card)",
            f"first({c}.cost for {c} in Card if hand[{p}][{c}] > k // 3)",
            f"sum({c}.cost for {c} in {self.one('deck', f'hand[{p}]')})",
            f"count(line[{i}].cost < k for {i} in 1..size(line))",
            f"any(line[{i}] == line[{i} + 1] for {i} in 1..{self.one('size(line) - 1', 7)})",
            f"max({i} for {i} in 1..size(line) if line[{i}] != kind1 otherwise 0)",
            f"any(line[{i}] == kind2 for {i} in max(1, size(line) - 2)..size(line))",
        )

    def search(self):
        c, goal = self.fresh(), self.fresh()
        through = f"through {c} in Cell if {self.test(_Names(('spot', c), depth=0))}"
        side = f"({goal} for {goal} in Cell if {goal}.x == {self.one(1, self.columns, 'k')})"
        return self.one(
            f"connected({self.one('spot', 'a1', 'neighbours(spot)')}, {side} {through})",
            f"connected({side}, spot {through})",
            f"size(group({self.one('spot', side)} {through}))",
            f"sum({goal}.y for {goal} in group(spot {through}))",
        )

    def question(self):
        names = _Names()
        text = self.one(
            *[lambda: self.number(names)] * 3,
            *[lambda: self.test(names)] * 2,
            *[self.lines] * 2,
            self.pieces,
            self.search,
        )
        return text if text.startswith(_NUMBERS) else f"1 if {text} else 0"


def scanning_spec(rng, questions, guards=3):
    """`which` says which question or guard a play meets. Its `answer` is in the last state."""
    columns, rows = rng.choice(_SIZES)
    writer, lines, phases = _Writer(rng, columns, rows), [], []
    for number in range(questions):
        lines.append(f"    if which == {number}: answer = {writer.question()}")
    for number in range(guards):
        lines.append(f"    if which == {questions + number}: goto choosing{number}")
        tests = (writer.test(_Names(("spot", "to"), depth=n)) for n in range(rng.randint(1, 2)))
        phases += (
            f"phase choosing{number} by mover:\n    action pick(to: Cell):",
            *(f"        require {test}" for test in tests),
            "        spot = to\n        end",
        )
    head = _HEAD.format(
        columns=columns,
        rows=rows,
        shape=rng.choice(_SHAPES),
        kinds="\n".join(f"    3 kind{n}(cost={n * 7 % 10})" for n in range(rng.randint(5, 20))),
        last=questions + guards - 1,
        defines="\n".join(writer.defines),
    )
    return "\n".join((head, *lines, "    end", *phases, ""))
