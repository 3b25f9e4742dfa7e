"""Tiny random specs with one `secret`, of which about half leak and about half keep the secret.

A spec has a few variables and zones of random shapes and visibilities. Its statements are made up
at random, and lean towards the secret and whatever was last used, so that they form chains. A
careful statement first reveals what it reads, which stops a leak but may well tell the secret.
"""

import re
from itertools import count
from textwrap import indent
from typing import NamedTuple

_VISIBILITIES = ("public", "private", "hidden")
_SUPPLIES = [
    ["ace(points=1)", "two(points=0)"],
    ["ace(points=1)", "two(points=0)"],
    ["ace(points=1)", "two(points=0)"],
    ["2 ace(points=1)", "two(points=0)"],
    ["ace(points=1)", "two(points=0)", "joker(points=1)"],
]
_SORTS = ("Number", "Number", "Number", "bool", "Card", "Player")
_SHAPES = ("bag", "row")


class _Store(NamedTuple):
    """A variable, whose `sort` is its type, or a zone, whose `sort` is its shape."""

    name: str
    sort: str
    visibility: str
    indices: tuple[str, ...]

    @property
    def is_zone(self):
        return self.sort in _SHAPES


def _block(heading, lines):
    return f"{heading}:\n" + indent("\n".join(lines), "    ")


class _Writer:
    def __init__(self, rng, unseen):
        self.has_unseen_actions = unseen
        self.rng, self.numbers = rng, count()
        self.players = self.pick(2, 2, 2, 3)
        self.kinds = self.pick(*_SUPPLIES)
        self.top = self.pick(1, 1, 1, 2)
        self.care = self.pick(0.9, 0.5, 0.1, 0, 0)
        self.declarations, self.locals, self.unseen = [], [], []
        self.seats = [f"p{n + 1}" for n in range(self.players)]
        self.can_leave = True

        about_zones = self.chance(0.6)
        shapes = rng.choices(_SHAPES, k=self.pick(2, 2, 3) if about_zones else self.pick(0, 0, 2))
        sorts = [self.pick(*_SORTS)] * self.pick(1, 2, 2)
        sorts = sorts[about_zones:] + rng.choices(_SORTS, k=self.pick(0, 1) if shapes else 1)
        kept = shapes.pop() if about_zones else sorts.pop(0)
        self.secret = self.store(kept, self.pick("public", *["private", "hidden"] * 6))
        self.stores = [self.secret, *(self.store(sort) for sort in shapes + sorts)]
        # Something else that is unknown, so that a spec can leak and yet keep its secret.
        self.stores += [self.store(self.pick(*_SORTS), "hidden")] * self.chance(0.75)
        self.zones = [each for each in self.stores if each.is_zone]
        self.variables = [each for each in self.stores if not each.is_zone]
        unseen = [each for each in self.zones if each.visibility != "public"]
        decks = unseen if unseen and self.chance(0.7) else self.zones
        self.full = rng.choice(decks) if decks else None
        self.stocked = [(self.full, self.fixed(self.full))] if self.zones else []
        self.last = self.secret

    def pick(self, *options):
        return self.rng.choice(options)

    def chance(self, probability):
        return self.rng.random() < probability

    def name(self, stem):
        return f"{stem}{next(self.numbers)}"

    def store(self, sort, visibility=None):
        visibility = visibility or self.pick(*_VISIBILITIES)
        indices = ("Player",) * (visibility == "private")
        if self.chance(0.08 if indices else 0.25):
            indices += (self.pick("Number", "Number", "Player", "Card"),)
        return _Store(self.name(f"{visibility}_{sort.lower()}"), sort, visibility, indices)

    def seen_by(self, store):
        """Now and then, some see what would have been hidden or private: always, or by a test."""
        if store.visibility == "public" or not self.chance(0.12):
            return store.visibility
        test = self.pick(self.value("bool"), f"phase {self.pick('==', '!=')} stage0")
        forms = [self.pick(*self.seats), f"({self.value('Player', 1)})", f"everybody if {test}"]
        forms += [f"q if q == p1 or {test}", f"{self.pick(*self.seats)} if {test}"]
        # A test that changes may not go with an unseen action.
        forms = forms[:1] if self.has_unseen_actions else forms
        forms += ["others"] * 4 * (store.indices[:1] == ("Player",))
        return f"seen by {self.pick(*forms)}"

    # Expressions. Each notes in `unseen` what it reads that not everybody sees.

    def constant(self, sort):
        values = {"bool": ["true", "false"], "Card": ["ace", "two"], "Player": self.seats}
        return self.pick(*values.get(sort, [str(n) for n in range(self.top + 1)]))

    def fixed(self, store):
        first = {"Player": "p1", "Number": "0", "Card": "ace"}
        return store.name + "".join(
            f"[{first[sort] if self.chance(0.7) else self.constant(sort)}]"
            for sort in store.indices
        )

    def among(self, stores):
        weights = [1 + (each is self.secret) + (each is self.last) for each in stores]
        (self.last,) = self.rng.choices(stores, weights)
        return self.last

    def place(self, store):
        if self.chance(0.4 if any(sort in store.indices for _, sort in self.locals) else 0.8):
            stocked = [text for each, text in self.stocked if each is store]
            return self.pick(*stocked) if stocked and self.chance(0.7) else self.fixed(store)
        return store.name + "".join(f"[{self.value(sort, 2)}]" for sort in store.indices)

    def read(self, store, text):
        if store.visibility != "public":
            self.unseen.append(text)
        return text

    def value(self, sort, depth=0):
        named = [name for name, its in self.locals if its == sort]
        if named and self.chance(0.65):
            name = self.pick(*named)
            self.unseen += [name] * name.startswith(("held", "quiet"))
            return name
        variables = [each for each in self.variables if each.sort == sort]
        if variables and depth < 3 and self.chance(0.6 if depth else 0.45):
            variable = self.among(variables)
            return self.read(variable, self.fixed(variable) if depth > 1 else self.place(variable))
        if depth > 1 or self.chance(0.15):
            return self.constant(sort)
        if self.zones and sort != "Player" and self.chance(0.5):
            return self.of_zone(sort)
        return self.computed(sort, depth + 1)

    def of_zone(self, sort):
        zone, place = self.source()
        forms = {
            "Number": [f"min({self.top}, {place}[ace])", f"min(1, sum(c.points for c in {place}))"],
            "bool": [f"(ace in {place})"],
            "Card": [f"(the({place}) if size({place}) == 1 else ace)"],
        }[sort]
        if sort == "Number" and self.chance(0.25):
            return f"min({self.top}, size({place}))"
        if zone.sort == "row" and sort == "bool" and self.chance(0.3):
            mark = self.pick(f"face_up({place}[1])", f"seen({place}[1], p2)")
            return f"(size({place}) > 0 and {mark})"
        if zone.sort == "row" and sort == "Card":
            forms.append(f"(top({place}) if size({place}) > 0 else two)")
        self.read(zone, place)
        return self.pick(*forms)

    def computed(self, sort, depth):
        sorts = [each.sort for each in self.variables] + [its for _, its in self.locals]
        other = self.pick(*(each for each in sorts or _SORTS if each in _SORTS), sort)
        if self.chance(0.12):
            name, outer, self.locals = self.name("worked"), self.locals, [("given", other)]
            body, self.locals = self.computed(sort, depth), outer
            self.unseen = [each for each in self.unseen if "given" not in each]
            self.declarations.append(f"define {name}(given: {other}) = {body}")
            return f"{name}({self.value(other, depth)})"
        if other == sort != "bool" and self.chance(0.6):
            one = self.value(sort, depth)
            if sort != "Number":
                return f"next({one})" if one not in ("ace", "two") else one
            two = self.value(sort, depth)
            return self.pick(f"(({one} + {two}) % {self.top + 1})", f"max({one}, {two})")
        if sort == "Number" and other == "Card":
            return f"{self.value('Card', depth)}.points"
        test = f"({self.value(other, depth)} {self.pick('==', '!=')} {self.constant(other)})"
        if sort == "bool":
            return test
        return f"({self.value(sort, depth + 1)} if {test} else {self.constant(sort)})"

    def any_value(self):
        held = [each.sort for each in self.variables] + [its for _, its in self.locals]
        return self.value(self.pick(*(each for each in held if each in _SORTS), "Number"))

    def source(self):
        """A zone, most often one that has been given pieces, and one instance of it."""
        stocked = [each for each, _ in self.stocked if each.is_zone]
        zone = self.among(stocked if self.chance(0.9) else self.zones)
        return zone, self.place(zone)

    # Statements. Each is a list of lines, which may be blocks.

    def carefully(self, lines, store=None, place=""):
        """Perhaps first reveals what the lines read, to whoever would see their effect."""
        unseen, self.unseen = dict.fromkeys(self.unseen), []
        if (store and store.visibility == "hidden") or not self.chance(self.care):
            return lines
        owner = re.match(r"private\w+\[(\w+)\]", place)
        audience = f" to {owner[1]}" if owner else ""
        return [*(f"reveal {each}{audience}" for each in unseen), *lines]

    def assign(self):
        variable = self.among(self.variables)
        place, form = self.place(variable), self.rng.random()
        alike = [each for each in self.variables if each.sort == variable.sort]
        if form < 0.07:
            return [f"reset {self.pick(place, variable.name)}"]
        if form < 0.2 and (len(alike) > 1 or variable.indices):
            other = self.pick(*(each for each in alike if each is not variable or each.indices))
            both = self.read(variable, place), self.read(other, self.place(other))
            return self.carefully(["swap {} with {}".format(*both)])
        if form < 0.4:
            return self.roll(variable, place)
        operator = self.pick(*"======+-") if variable.sort == "Number" else "="
        line = f"{place} {operator.rstrip('=')}= {self.value(variable.sort)}"
        self.stocked.append((variable, self.fixed(variable)))
        return self.carefully([line], variable, place)

    def roll(self, variable, place):
        if self.chance(0.55):
            return self.carefully([f"roll {place}"], variable, place)
        sort = variable.sort
        if sort == "Card" and self.zones and self.chance(0.6):
            faces = self.read(*self.source())
        elif self.chance(0.3):
            faces = f"(v for v in {sort} if v != {self.value(sort, 1)})"
        else:
            faces = f"({self.value(sort, 1)}, {self.constant(sort)})"
        return [f"roll {place} among {faces}"]

    def transfer(self):
        source, start = self.source()
        others = [each for each in self.zones if each is not source or each.indices]
        target = self.among(others if self.chance(0.95) else self.zones)
        end = self.place(target)
        for _ in range(3):
            end = self.place(target) if end == start else end
        lines = self.moving(source, start, target, end)
        if not any(name in end for name, _ in self.locals):
            self.stocked.append((target, end))
        return lines

    def moving(self, source, start, target, end):
        forms = ["kind", "amount", "all", "handful", "pass"] + ["swap"] * (
            source.sort == target.sort
        )
        forms += ["draw"] * 3 if source.sort == "bag" else ["position", "run", "top", "the top"]
        form = self.pick(*forms)
        if form == "pass":
            if source.indices == ("Player",) and self.chance(0.7):
                return [f"pass {source.name}[giver] to next(giver) for giver in Player"]
            return [f"pass {start} to {end}"]
        if form == "swap":
            self.read(source, start), self.read(target, end)
            lines = [f"swap {start} with {end}"]
            return (
                lines
                if source.visibility == target.visibility == "hidden"
                else self.carefully(lines)
            )
        up = " face up" * (target.sort == "row" and self.chance(0.25))
        amount = self.value("Number", 1) if self.chance(0.15) else self.pick("1", "1", "2")
        some, taken, test = f"min({amount}, size({start}))", start, None
        match form:
            case "kind":
                kind = self.value("Card", 1)
                line, taken, test = f"move {kind} from {start}", None, f"{kind} in {start}"
                test = test if self.chance(0.5) else None
            case "amount":
                kind = self.value("Card", 1)
                line = f"move min({amount}, {start}[{kind}]) of {kind} from {start}"
            case "all":
                line = f"move all from {start}"
            case "handful":
                handful = self.pick("[ace]", "[ace]", "[two]", "[ace, two]")
                test = f"size({start}) > {handful.count(',')}"
                line, taken = f"move {handful} from {start}", None
            case "draw":
                line, taken = f"draw {some} from {start}", None
            case "the top":
                line = f"move the top {some} from {start}"
            case "run":
                line = f"move {start}[1..{some}]"
            case _:
                taken = f"top({start})" if form == "top" else self.position(start)
                line, test = f"move {taken}", f"size({start}) > 0"
        if taken:
            self.read(source, taken)
        lines = self.carefully([f"{line} to {end}{up}"], target, end)
        return [_block(f"if {test}", lines)] if test else lines

    def position(self, row):
        if self.chance(0.5):
            return f"{row}[1]"
        return f"{row}[min({self.value('Number', 1)} + 1, size({row}))]"

    def handle(self):
        zone, place = self.source()
        if zone.sort == "row" and self.chance(0.6):
            return [f"shuffle {place}"]
        kind = self.value("Card", 1)
        if self.chance(0.5):
            line = f"add {self.pick('', '', '2 of ')}{kind} to {place}"
        else:
            line = f"remove {self.pick('', f'{place}[{kind}] of ')}{kind} from {place}"
        return self.carefully([line], zone, place)

    def show(self):
        audience = self.pick("", " to p1", " to p1", " to p2", " to SEAT")
        audience = (
            audience.replace("SEAT", self.value("Player", 1)) if "S" in audience else audience
        )
        self.unseen = []
        if self.chance(0.2):
            said = (
                self.read(*self.source()) if self.zones and self.chance(0.3) else self.any_value()
            )
            return self.carefully([f'say "It is {{{said}}}."'])
        if not self.zones or self.chance(0.3):
            return [f"reveal {self.any_value()}{audience}"]
        zone, place = self.source()
        if zone.sort == "bag":
            return [f"reveal {place}{audience}"]
        shown = self.pick(place, f"top({place})", self.position(place), f"{place}[1..1]")
        line = f"turn {shown} face up" if self.chance(0.25) else f"reveal {shown}{audience}"
        return [_block(f"if size({place}) > 0", [line])]

    def feed(self):
        """Perhaps fills or shows something, and then puts it, or part of it, in the secret."""
        kept, others = self.secret, self.zones if self.secret.is_zone else self.variables
        others = [each for each in others if each is not kept]
        if not others:
            return self.statements(1, 2)
        source = self.pick(*others)
        start, lines = self.place(source), []
        if self.chance(0.5) and not source.is_zone:
            lines += self.roll(source, start)
        elif self.chance(0.5) and source.is_zone:
            lines += self.moving(*self.source(), source, start)
        if self.chance(0.4):
            lines.append(f"reveal {start}{self.pick('', ' to p1', ' to p2')}")
        self.unseen = []
        if kept.is_zone:
            return lines + self.moving(source, start, kept, self.place(kept))
        test = f"{start} == {self.constant(source.sort)}"
        value = f"{self.value(kept.sort, 2)} if {test} else {self.value(kept.sort, 2)}"
        is_copy = source.sort == kept.sort and self.chance(0.6)
        return [*lines, f"{self.place(kept)} = {start if is_copy else value}"]

    def betray(self):
        """Lets something that was filled unseen bear on what a player sees."""
        unknown = [each for each in self.stocked if each[0].visibility != "public"]
        if not unknown:
            return self.show()
        others = [each for each in unknown if each[0] is not self.secret]
        store, place = self.pick(*others if others and self.chance(0.7) else unknown)
        if not store.is_zone:
            test = f"{place} == {self.constant(store.sort)}"
        elif store.sort == "row":
            test = f"size({place}) > 0 and {place}[1] == ace"
        else:
            test = f"ace in {place}"
        end = self.pick("end", "end won by p1", "end won by p2")
        effects = [['say "Aha."'], ['say "Aha."'], [end], self.statements(1, 2)]
        seen = [each for each in self.variables if each.visibility != "hidden"]
        for variable in seen:
            target, one, other = self.fixed(variable), *map(self.constant, [variable.sort] * 2)
            effects += [
                [f"roll {target}"],
                [f"{target} = {one} if {target} == {other} else {other}"],
            ]
        self.unseen = [test]
        return self.carefully([_block(f"if {test}", self.pick(*effects))])

    def branch(self, depth):
        test = self.value("bool")
        if self.unseen and self.chance(self.care):
            self.unseen = [test]
        lines = self.carefully([])
        body = self.pick(*[None] * 6, 'say "Aha."', "end", "goto LATER")
        leaves = body and (self.can_leave or body == "end")
        lines.append(_block(f"if {test}", [body] if leaves else self.statements(1, depth)))
        if self.chance(0.1):
            lines.append(_block(f"elif {self.value('bool')}", self.statements(1, depth)))
        if self.chance(0.35):
            lines.append(_block("else", self.statements(1, depth)))
        return lines

    def loop(self, depth):
        if self.zones and self.chance(0.35):
            (_, start), end = self.source(), self.place(self.among(self.zones))
            line = f"move first(c for c in {start}) from {start} to {end}"
            return [_block(f"while size({start}) > 1, at most 3 times", [line])]
        if self.variables and self.chance(0.2):
            variable = self.among(self.variables)
            place, goal = self.fixed(variable), self.constant(variable.sort)
            body = [*self.statements(1, depth), f"{place} = {goal}"]
            return [_block(f"while {place} != {goal}, at most 2 times", body)]
        name, sort = self.name("each"), self.pick("Player", "Player", "Number", "Card")
        domain = f"0..{self.value(sort, 1)}" if sort == "Number" and self.chance(0.5) else sort
        before = self.carefully([])
        return [*before, _block(f"for {name} in {domain}", self.within([(name, sort)], depth))]

    def let(self, depth):
        name = self.name("held")
        if self.zones and self.chance(0.35):
            zone, place = self.source()
            return [f"let {name} = {place}", *self.with_zone(zone, name)]
        sort = self.among(self.variables).sort if self.variables else "Card"
        line = f"let {name} = {self.value(sort)}"
        return [line, *self.within([(name, sort)], depth, self.pick(1, 2))]

    def call(self, depth):
        name, outer, could_leave = self.name("effect"), self.locals, self.can_leave
        if self.zones and self.chance(0.45):
            zone, argument = self.source()
            parameter, self.locals = f"cards: {zone.sort} of Card", []
            body = self.with_zone(zone, "cards")
        else:
            sort = self.among(self.variables).sort if self.variables else "Card"
            argument, parameter = self.value(sort), f"held: {sort}"
            self.locals, self.can_leave = [], False
            body = self.within([("held", sort)], depth)
        self.locals, self.can_leave = outer, could_leave
        self.declarations.append(_block(f"rule {name}({parameter})", body))
        return [f"{name}({argument})"]

    def with_zone(self, zone, name):
        """Uses a zone by another name."""
        self.unseen, other = [], self.among(self.zones)
        if self.chance(0.2):
            return [f"reveal {name} to {self.constant('Player')}"]
        if self.chance(0.5):
            return self.moving(zone, name, other, self.place(other))
        return self.moving(other, self.place(other), zone, name)

    def aside(self):
        """What no player sees, whatever it reads."""
        name = self.name("aside")
        match self.pick("ensure", "tally", "mark", "pass"):
            case "ensure":
                return [f"ensure {name}: {self.value('bool')}"]
            case "tally":
                self.declarations.append(f'metric {name} "A count"')
                return [f"tally {name} by {self.value('Number')}"]
            case "mark":
                self.declarations.append(f'edge {name} "Does it happen?"')
                return [f"mark {name}"]
        return ["pass"]

    def within(self, names, depth, many=1):
        outer, self.locals = self.locals, self.locals + names
        lines, self.locals = self.statements(many, depth), outer
        return lines

    def statements(self, many, depth=0):
        on_zones = 1 if self.secret.is_zone else 0.4 * bool(self.zones)
        on_variables = 0.3 * bool(self.variables) if self.secret.is_zone else 1
        simple = {self.transfer: 10 * on_zones, self.handle: 2 * on_zones, self.aside: 0.4}
        simple |= {self.assign: 10 * on_variables, self.show: 2}
        simple |= {self.betray: 7, self.feed: 4} if depth < 2 else {}
        nested = {self.branch: 2, self.loop: 1.5, self.let: 1.5, self.call: 1.5}
        weights = simple | {way: weight / 4**depth for way, weight in nested.items() if depth < 2}
        lines = []
        for way in self.rng.choices(list(weights), list(weights.values()), k=many):
            self.unseen = []
            lines += way() if way in simple else way(depth + 1)
        return lines

    # Declarations.

    def action(self, name, actor, leave):
        parameters, lines, self.unseen = [], [], []
        each = actor == "seat"
        self.locals = [("seat", "Player")] * (actor in ("seat", "all"))
        secret = "secret " * (not each and self.chance(0.5))
        stem = "quiet" if secret or each else "named"
        # Several handfuls from a row, in one step, take Z3 too long.
        is_heavy = actor == "all" and any(zone.sort == "row" for zone in self.zones)
        if self.zones and not is_heavy and self.chance(0.3):
            (_, start), target = self.source(), self.among(self.zones)
            end = self.place(target)
            parameters.append(f"{secret}chosen: handful of {start}")
            lines += [f"require size(chosen) {self.pick('==', '==', '<=')} 1"]
            self.unseen = ["chosen"] * (stem == "quiet")
            lines += self.carefully([f"move chosen from {start} to {end}"], target, end)
        else:
            sorts = [*self.secret.indices, *(v.sort for v in self.variables)]
            sorts += ["Card", "Card", "Number"] * bool(self.zones)
            for sort in self.rng.choices(sorts, k=self.pick(0, *[1] * 8, 2) if leave else 1):
                parameters.append(f"{secret}{(local := self.name(stem))}: {sort}")
                self.locals = [*self.locals, (local, sort)]
            if self.chance(0.1):
                sort = self.pick(*sorts)
                lines.append(f"let {(local := self.name('held'))} = {self.value(sort)}")
                self.locals = [*self.locals, (local, sort)]
            if self.chance(0.2):
                lines.append(f"require {self.value('bool')}")
        lines += self.statements(self.pick(0, 1) if "chosen" in str(lines) else self.pick(1, 1, 2))
        self.locals = []
        brackets = f"({', '.join(parameters)})" if parameters else ""
        return _block(f"action {name}{brackets}", lines + leave)

    def phase(self, name, leave):
        form = self.rng.random()
        if form < 0.45:
            return _block(f"phase {name}", [*self.statements(self.pick(1, 2, 2, 3)), leave])
        if form < 0.53:
            self.can_leave = False
            action, self.can_leave = self.action("choose", "seat", []), True
            then = _block("then", [*self.statements(self.pick(0, 1)), leave])
            return _block(f"phase {name} by each seat", [action, then])
        if form < 0.61 and self.players == 2:
            self.can_leave = False
            actions = [
                self.action(each, "all", [])
                for each in ("choose", "other")[: self.pick(1, 1, 1, 2)]
            ]
            self.can_leave, self.locals = True, [("seat", "Player")]
            test, self.locals = self.pick("", "", f" if {self.value('bool')}"), []
            then = _block("then", [*self.statements(self.pick(0, 1)), leave])
            return _block(f"phase {name} by all seat{test}", [*actions, then])
        actor = self.value("Player") if self.chance(0.15) else self.pick("p1", "p1", *self.seats)
        actions = [self.action("act", actor, [leave])]
        if self.chance(0.25):
            actions.append(_block("action rest", [leave]))
        return _block(f"phase {name} by {actor}", actions)

    def unseen_phase(self, name, leave):
        """Its actions may stay in the phase, so their steps can be silent."""
        actions = [
            "unseen " + self.action(f"sneak{n}", "p1", [self.pick("pass", "pass", "pass", leave)])
            for n in range(self.pick(1, 1, 2))
        ]
        return _block(f"phase {name} by p1", [*actions, self.action("act", "p1", [leave])])

    def setup(self):
        lines = []
        for zone in sorted(self.zones, key=lambda each: each is not self.full):
            place, (_, deck) = self.fixed(zone), self.stocked[0]
            if zone is self.full:
                lines += [f"shuffle {deck}"] * (zone.sort == "row" and self.chance(0.9))
            elif len(self.stocked) < len(self.kinds) and self.chance(0.7):
                how = "draw 1" if self.full.sort == "bag" else "move the top 1"
                self.unseen = [f"top({deck})"] * (self.full.sort == "row")
                dealt = self.carefully([f"{how} from {deck} to {place}"], zone, place)
                lines += self.pick(*[dealt] * 5, [f"add {self.constant('Card')} to {place}"])
                self.stocked.append((zone, place))
        rolled = [each for each in self.variables if each.visibility != "public"]
        for variable in self.rng.sample(rolled, min(len(rolled), self.pick(1, 2, 2))):
            self.stocked.append((variable, self.fixed(variable)))
            lines.append(f"roll {self.stocked[-1][1]}")
        return lines

    def declaration(self, store):
        name = store.name + "".join(f"[{sort}]" for sort in store.indices)
        if not store.is_zone:
            return f"var {name}: {store.sort} = {self.constant(store.sort)}, {self.seen_by(store)}"
        shape = "bag of" if store.sort == "bag" else "row of 4"
        is_full = store is self.full and not store.indices
        return f"zone {name}: {shape} Card, {self.seen_by(store)}" + ", full" * is_full

    def question(self, stages):
        subject, clause = self.secret.name, ""
        watcher = self.pick("p2", "p2", "p2", *self.seats[1:], self.pick(*self.seats))
        if self.secret.indices[:1] == ("Player",) and self.chance(0.35):
            subject, clause = f"{subject}[p]", " for p in Player"
            watcher = (
                "next(p)" if self.secret.visibility == "private" else self.pick("p", "next(p)")
            )
        elif self.secret.indices and self.chance(0.93 if "private" in subject else 0.5):
            subject = self.fixed(self.secret)
            if self.chance(0.5):
                subject = subject[: subject.index("]") + 1]
            if self.secret.visibility == "private" and f"[{watcher}]" in subject:
                watcher = f"next({watcher})"
        elif self.chance(0.1):
            clause, watcher = " for p in Player", "p"
        during = ""
        if self.chance(0.15):
            during = f" while phase {self.pick('==', '!=')} stage{self.rng.randrange(stages)}"
        elif self.chance(0.15):
            during = f" while {self.value('bool')}"
        elif self.chance(0.1):
            faulting = f"the({self.source()[1]}) == ace" if self.zones else None
            during = f" while {faulting or f'1 // {self.of_state()} == 0'}"
        return f"secret kept{clause}: {subject} from {watcher}{during}"

    def of_state(self):
        """0 or 1, by a variable."""
        variable = self.among(self.variables)
        return f"(1 if {self.fixed(variable)} == {self.constant(variable.sort)} else 0)"

    def spec(self):
        stages, phases = self.pick(1, 1, 2, 2, 3), []
        opening = self.setup()
        if self.full and self.full.indices:
            opening[:0] = [f"add {kind} to {self.stocked[0][1]}" for kind in ("ace", "two")]
        phases.append(_block("phase setup", [*opening, "goto stage0"]))
        for number in range(stages):
            leave = f"goto stage{number + 1}" if number + 1 < stages else "end"
            leave = "goto stage0" if leave == "end" and self.chance(0.04) else leave
            phase = self.unseen_phase if self.has_unseen_actions and number == 0 else self.phase
            phases.append(phase(f"stage{number}", leave))
        self.locals = [("p", "Player")]
        ranking = [f"ranking p by {self.value('Number')}"] if self.chance(0.15) else []
        self.locals = []
        question = self.question(stages)
        parts = [
            f"players {self.players}",
            f"type Number = 0..{self.top}",
            _block("pieces Card(points: 0..1)", self.kinds),
            *map(self.declaration, self.stores),
            *phases,
            *self.declarations,
            *ranking,
            question,
        ]
        text = "\n".join(parts) + "\n"
        if "goto LATER" in text:
            text = text.replace("LATER", "aside") + _block("phase aside", ["end"]) + "\n"
        return text


def spec_text(rng, *, unseen=False):
    return _Writer(rng, unseen).spec()
