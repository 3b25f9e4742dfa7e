"""Random, well-typed statements. Each is a list of lines."""

from dataclasses import dataclass, field, replace

from tests.support.generated_asks import ask
from tests.support.generated_expressions import Slot, Writer, sort_of

Lines = list[str]


def indented(heading: str, lines: Lines) -> Lines:
    return [f"{heading}:", *(f"    {line}" for line in lines)]


@dataclass(frozen=True)
class Author:
    """`mints`: it may make and destroy pieces. `boasts`: its `ensure`s may be false.

    With no `phases`, it does not leave the step for another.
    """

    writer: Writer
    phases: tuple[str, ...]
    mints: bool
    boasts: bool
    nesting: int = 2
    # What may follow an `ask` has no `old` that can fault, and does not read `actor` or `phase`.
    asks: bool = False
    # In a rule, the type of its value, or "" if it has none.
    gives: str | None = None
    in_loop: bool = False
    rules: list[tuple[str, tuple[str, ...]]] = field(default_factory=list)

    def binding(self, name: str, sort: str) -> "Author":
        return replace(self, writer=self.writer.binding(name, sort))

    def block(self, most: int) -> Lines:
        world, author, lines = self.writer.world, self, []
        for _ in range(world.rng.randint(1, most)):
            if world.maybe(0.12):
                name, (sort, value) = world.fresh("v"), author._named_thing()
                lines.append(f"let {name} = {value}")
                author = author.binding(name, sort)
            lines += author._statement()
        return lines

    def _named_thing(self) -> tuple[str, str]:
        """A name for a zone has that zone's name as its sort."""
        writer = self.writer
        sort, (zone, slot) = writer.pick(["number", "Card", "Player"]), writer.zone()
        value = sort, writer.value(sort)
        return writer.pick([value, value, (slot.name, zone), ("handful", writer.handful())])

    def _statement(self) -> Lines:
        if self.writer.world.maybe(0.01):
            return [f"end won by {self.writer.value('Player')}"]
        if self.writer.world.maybe(0.02):
            return [self.writer.pick(["end", f"goto {self.target()}" if self.phases else "pass"])]
        if (self.gives is not None or self.in_loop) and self.writer.world.maybe(0.1):
            return [self.jump()]
        if self.asks and self.writer.world.maybe(0.2 if self.nesting else 0.06):
            return self._ask()
        simple = [self.assign, self._transfer] * 3
        simple += [self._row, self._row, self._roll, self._tell, self.ensure, self._other]
        simple += [self._other, self._call_with_pieces, self._shuffle]
        inner = replace(self, nesting=max(0, self.nesting - 1))
        nested = [inner._if, inner._if, inner._for, inner._while, self._call]
        may_nest = self.nesting or self.writer.world.maybe(0.15)
        return self.writer.world.one(*simple, *(nested if may_nest else ()))

    def jump(self) -> str:
        if self.gives is None or (self.in_loop and self.writer.world.maybe(0.5)):
            return "break"
        return f"return {self.writer.of_type(self.gives)}" if self.gives else "return"

    def _ask(self) -> Lines:
        inner = replace(self, nesting=max(0, self.nesting - 1))
        return ask(self.writer, lambda writer: replace(inner, writer=writer)._answer())

    def _answer(self) -> Lines:
        may_jump = self.gives is not None or self.in_loop
        return [self.jump()] if may_jump and self.writer.world.maybe(0.3) else self.block(1)

    def _if(self) -> Lines:
        world = self.writer.world
        lines = indented(f"if {self.writer.value('bool')}", self.block(2))
        if world.maybe(0.2):
            lines += indented(f"elif {self.writer.value('bool')}", self.block(1))
        return lines + (indented("else", self.block(2)) if world.maybe(0.4) else [])

    def phase(self) -> str:
        return self.writer.pick(self.phases)

    def target(self) -> str:
        chosen = f"{self.phase()} if {self.writer.value('bool')} else {self.phase()}"
        return self.writer.pick([self.phase(), chosen])

    def _looped(self) -> Lines:
        """Chance in a loop multiplies a step's outcomes, so it is rare."""
        if self.gives is not None and self.writer.world.maybe(0.3):
            return [*self.assign(), self.jump()]
        if self.writer.world.maybe(0.3):
            return replace(self, in_loop=True).block(1)
        if self.asks and self.writer.world.maybe(0.4):
            return replace(self, in_loop=True)._ask()
        if self.writer.world.maybe(0.15):
            arms = [[replace(self, in_loop=True).jump()], self.assign()]
            self.writer.world.rng.shuffle(arms)
            return indented(f"if {self.writer.value('bool')}", arms[0]) + indented("else", arms[1])
        return self.writer.world.one(self.assign, self._move, self._tell, self.ensure)

    def _for(self) -> Lines:
        domain, sort = self.writer.domain(zones=self.writer.world.maybe(0.5))
        inner = replace(self, nesting=0).binding(name := self.writer.world.fresh("i"), sort)
        test = f" if {inner.writer.value('bool')}" if self.writer.world.maybe(0.4) else ""
        keys = inner.writer.below.keys(self.writer.pick([0, 0, 0, 1, 2]))
        return indented(f"for {name} in {domain}{test}{keys}", inner._looped())

    def _while(self) -> Lines | None:
        writer = self.writer
        counters = [v for v in writer.world.variables if ".." in v.type and not v.indices]
        if not (counter := writer.pick(counters)):
            return None
        high = counter.type.partition("..")[2]
        limit = 1 if writer.world.reckless() else 9
        test = f"{counter.name} < {high} and {writer.below.value('bool')}"
        body = [f"{counter.name} += 1", *replace(self, nesting=0)._looped()]
        return indented(f"while {test}, at most {limit} times", body)

    def _call(self) -> Lines | None:
        if not (self.phases and (rule := self.writer.pick(self.rules))):
            return None
        owner = self.writer.value("Card") if rule[0].startswith(".") else ""
        call = f"{owner}{rule[0]}({', '.join(map(self.writer.of_type, rule[1]))})"
        if rule[0].endswith("_bool"):
            return indented(f"if {self.writer.pick(['', 'not '])}{call}", self.assign())
        return [call]

    def _call_with_pieces(self) -> Lines:
        writer = self.writer
        return [f"hand_over({writer.zone()[0]}, {writer.zone('bag')[0]}, {writer.holder()})"]

    def _provided(self, test: str, *lines: str) -> Lines:
        return [*lines] if self.writer.world.reckless() else indented(f"if {test}", [*lines])

    def _variable(self) -> tuple[str, Slot]:
        slot = self.writer.pick(self.writer.world.variables)
        return self.writer.place(slot), slot

    def assign(self) -> Lines:
        place, slot = self._variable()
        if ".." in slot.type and self.writer.world.maybe(0.4):
            op, amount = self.writer.pick("+-"), self.writer.of_type("1..2")
            return self._provided(
                f"{place} {op} {amount} in {slot.type}", f"{place} {op}= {amount}"
            )
        return [f"{place} = {self.writer.of_type(slot.type)}"]

    def _roll(self) -> Lines:
        writer = self.writer
        place, slot = self._variable()
        if slot.type == "Card" and writer.world.maybe(0.5):
            zone = writer.zone()[0]
            return self._provided(f"size({zone}) > 0", f"roll {place} among {zone}")
        if sort_of(slot.type) in ("Player", "Suit") and writer.world.maybe(0.5):
            name = writer.world.fresh("i")
            test = writer.binding(name, slot.type).value("bool")
            over = f"for {name} in {slot.type}"
            among = f"roll {place} among ({name} {over} if {test})"
            return self._provided(f"any({test} {over})", among)
        if sort_of(slot.type) != "optional" and writer.world.maybe(0.5):
            one, other = (writer.below.of_type(slot.type) for _ in range(2))
            return [f"roll {place} among ({one}, {one}, {other})"]
        if slot.type == "Card":
            return [f"roll {place} among {writer.pick(['Wild', writer.handful()])}"]
        return [
            f"roll {place}" + " among faces" * (slot.type == "0..2" and writer.world.maybe(0.5))
        ]

    def _arriving(self, amount: str, *tests: str, line: str, like: Slot | None = None) -> Lines:
        """Finishes `line` with a target that has room for `amount` more, and may be `like` it."""
        target, slot = self.writer.zone()
        if like and self.writer.world.maybe(0.25):
            target, slot = self.writer.place(like), like
        line += " to" + self._end(slot)
        if slot.type == "row":
            tests += (f"size({target}) + {amount} <= {slot.capacity}",)
            target += self.writer.pick(["", " face down", " face up"])
        return self._provided(" and ".join(tests) or "true", f"{line} {target}")

    def _end(self, slot: Slot) -> str:
        world = self.writer.world
        has_ends = slot.type == "row" or (slot.name == "deck" and world.is_stacked)
        is_named = has_ends and world.maybe(0.2 if slot.type == "row" else 0.8)
        return f" the {self.writer.pick(['top', 'bottom'])} of" if is_named else ""

    def _careful_draw(self) -> Lines:
        writer, deck = self.writer, self.writer.world.zones[0]
        amount, discards = writer.pick(["1", writer.below.of_type("0..2")]), writer.zone()[0]
        line = f"from{self._end(deck)} deck to {writer.zone('bag')[0]}"
        if writer.world.maybe(0.7):
            return [f"draw up to {amount} {line}" + writer.pick(["", f", reshuffling {discards}"])]
        enough = f"size(deck) >= {amount} or size({discards}) >= {amount}"
        return self._provided(enough, f"draw {amount} {line}, reshuffling {discards}")

    def _move(self) -> Lines:
        writer = self.writer
        (source, slot), kind = writer.zone(), writer.below.value("Card")
        amount = writer.pick(["1", "1", writer.below.of_type("0..2")])
        line = f"move {f'{amount} of ' * (amount != '1')}{kind} from {source}"
        if not kind.isidentifier() and amount == "1":
            # Alone, a position in a row would name that piece, and not its kind.
            line = f"move 1 of {kind} from {source}"
        return self._arriving(amount, f"{source}[{kind}] >= {amount}", line=line, like=slot)

    def _move_handful(self) -> Lines:
        (source, slot), cards = self.writer.zone(), self.writer.handful()
        are_held = f"all({cards}[c] <= {source}[c] for c in Card)"
        line = f"move {cards} from {source}"
        return self._arriving(f"size({cards})", are_held, line=line, like=slot)

    def _draw(self) -> Lines:
        writer = self.writer
        source = writer.pick(["deck", writer.zone("bag")[0]])
        amount = writer.pick(["1", "1", writer.below.of_type("0..2")])
        line = f"draw {amount} from {source}"
        return self._arriving(amount, f"size({source}) >= {amount}", line=line)

    def deal(self) -> Lines:
        """Draws from the deck to some other zone, or else puts that zone's pieces back."""
        slot = self.writer.pick(self.writer.world.zones[1:])
        zone = self.writer.place(slot)
        test = "size(deck) > 0" + f" and size({zone}) < {slot.capacity}" * bool(slot.capacity)
        back = self._end(self.writer.world.zones[0])
        dealing = indented(f"if {test}", [f"draw 1 from deck to {zone}"])
        return dealing + indented("else", self._mint() or [f"move all from {zone} to{back} deck"])

    def _mint(self) -> Lines | None:
        if not self.mints:
            return None
        zone, kind = self.writer.zone()[0], self.writer.below.value("Card")
        take = f"remove 1 of {kind} from {zone}"
        return self.writer.world.one(
            lambda: self._provided(f"{kind} in {zone}", take),
            lambda: self._provided(f"{kind} in deck", f"remove {kind} from deck"),
            lambda: self._arriving("1", f"in_play({kind}) < 2", line=f"add 1 of {kind}"),
        )

    def _pass_on(self) -> Lines:
        writer = self.writer
        if not (slot := writer.pick([z for z in writer.world.zones if z.indices == ("Player",)])):
            return [f"pass {writer.zone()[0]} to {writer.zone('bag')[0]}"]
        inner = writer.below.binding(name := writer.world.fresh("i"), "Player")
        receiver, test = f"next({name})", ""
        if slot.type == "bag" or writer.world.reckless():
            receiver = writer.pick([receiver, inner.value("Player")])
            test = writer.pick(["", f" if {inner.value('bool')}"])
        return [f"pass {slot.name}[{name}] to {receiver} for {name} in Player{test}"]

    def _transfer(self) -> Lines:
        source, bag = self.writer.zone()[0], self.writer.zone("bag")[0]
        return self.writer.world.one(
            self._move,
            self._draw,
            self._draw,
            self._careful_draw,
            self._mint,
            self._move_handful,
            self._pass_on,
            lambda: [f"draw min(1, size({bag})) from {bag} to {self.writer.zone('bag')[0]}"],
            lambda: self._arriving(f"size({source})", line=f"move all from {source}"),
        )

    def _row(self) -> Lines | None:
        writer = self.writer
        if not (found := writer.zone("row")):
            return None
        (row, slot), at = found, writer.below.of_type("1..2")
        held, to = f"size({row}) >= {at}", f" to {writer.below.value('Player')}"
        part = writer.pick([f"[{at}]", f"[{at}]", f"[1..{at}]", ""])
        return writer.world.one(
            lambda: self._arriving("1", held, line=f"move {row}[{at}]", like=slot),
            lambda: self._arriving("1", held, line=f"move top({row})"),
            lambda: self._arriving(at, held, line=f"move {row}[1..{at}]", like=slot),
            lambda: self._arriving(at, held, line=f"move the top {at} from {row}", like=slot),
            lambda: self._provided(held, f"turn {row}{part} face up"),
            lambda: self._provided(held, f"reveal {row}{part}{to}"),
            lambda: [f"reveal {row}{writer.pick(['', to])}"],
        )

    def _shuffle(self) -> Lines:
        if self.writer.world.is_stacked and self.writer.world.maybe(0.3):
            return ["shuffle deck"]
        if not (found := self.writer.zone("row")):
            return ["pass"]
        row, slot = found
        if self.writer.world.maybe(0.4):
            # A key may not read positions in the row.
            name, pick = self.writer.world.fresh("i"), self.writer.pick
            keys = (f"{name}.points", f"lowest {name}.suit")
            by = f"sort {name} in {row} by {pick(keys)}{pick(['', f', deck[{name}]'])}"
            return [pick([f"sort {row}", by, by])]
        line = f"shuffle {row}"
        return [line] if slot.capacity <= 3 else self._provided(f"size({row}) <= 3", line)

    def _tell(self) -> Lines:
        writer = self.writer
        value = writer.value(writer.pick(["number", "bool", "Card", "Player"]))
        shown = writer.pick([value, self._variable()[0], writer.zone()[0], writer.handful()])
        to = f" to {writer.below.value('Player')}"
        return [
            writer.pick([f"reveal {shown}", f"reveal {shown}{to}", f'say "It is {{{shown}}}."'])
        ]

    def ensure(self) -> Lines:
        writer = self.writer
        place, zone = self._variable()[0], writer.zone()[0]
        tests = [f"old({place}) == {place}", f"size({zone}) >= old(size({zone}))"]
        anything = replace(writer, banned=writer.banned - {"old"}).value("bool")
        if self.asks:
            tests, anything = ["old(level) == level"], "old(size(deck)) >= size(deck)"
            place = "level"
        if self.boasts:
            test = writer.pick([*tests, "old(size(deck)) <= size(deck)", anything, anything])
        else:
            kept = "old(in_play(ace)) == in_play(ace)"
            test = writer.pick(
                [f"{tests[0]} or old({place}) != {place}", kept, f"{anything} or true"]
            )
        return [f"ensure {writer.pick(['steady', 'sound'])}: {test}"]

    def _other(self) -> Lines:
        writer = self.writer
        (zone, slot), (place, variable) = writer.zone(), self._variable()
        return writer.pick(
            [
                [f"swap {zone} with {writer.place(slot)}"],
                [f"swap {place} with {writer.place(variable)}"],
                [f"tally events by {writer.value('number')}"],
                [f"reset {place}{writer.pick(['', f', {variable.name}'])}"],
                [writer.pick(["tally events", "pass"])],
                [f"tally deeds[{writer.value('Player')}][{writer.pick(['ace', 'cat'])}]"],
                ["mark noticed"],
                *[[f"pawn = {writer.cell()}"]] * writer.world.has_board,
            ]
        )
