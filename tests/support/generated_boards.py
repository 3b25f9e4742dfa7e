"""Random questions about the boards and links of a generated spec."""

# The places of each type that a path can go through, and the sort of its values.
_THROUGH = {
    "Cell": ("Cell", "Cell"),
    "Side": ("Cell", ""),
    "Lane": ("Suit", ""),
    "Suit": ("Suit",) * 2,
}


def _place(writer, places):
    return writer.cell() if places == "Cell" else writer.value("Suit")


def _places(writer, places):
    name = writer.world.fresh("e")
    return writer.world.one(
        lambda: _place(writer, places),
        lambda: _place(writer, places),
        lambda: f"neighbours({_place(writer, places)})",
        lambda: f"({_place(writer, places)}, {_place(writer, places)})",
        lambda: f"({name} for {name} in {places} if {_test(writer, name, places)})",
    )


def _test(writer, name, sort):
    number = writer.binding(name, sort).value("number")
    return f"(ordinal({name}) + {number}) % 3 != 0"


def _search(writer, function, ends, *, weighs=False):
    world, name = writer.world, writer.world.fresh("e")
    tested = writer.pick(["Side", "Lane"] if function == "longest_path" else [*_THROUGH])
    places, sort = _THROUGH[tested]
    text = ", ".join(_places(writer, places) for _ in range(ends))
    text += f" through {name} in {tested} if {_test(writer, name, sort)}"
    if not sort and function != "groups" and world.maybe(0.4):
        text += f" past {name} in {places} if {_test(writer, name, places)}"
    # A search stands deep in an expression, where little else would make a list.
    listed = writer.pick(["", "", " * max(n for n in (0, 1))"])
    if weighs and world.maybe(0.7):
        toll = f" * {name}.toll" * (tested == "Lane")
        text += f" by {writer.binding(name, sort).of_type('0..2')}{toll}{listed}"
    if function == "shortest_path" and not world.maybe(max(0.1, world.risk)):
        text += f" otherwise {writer.value('number')}{listed}"
    return f"{function}({text.strip()})", places


def _way(writer):
    return writer.pick(["east", "south", "next(west)", "previous(south)"])


def _listing(writer):
    one, other = writer.cell(), writer.cell()
    return writer.world.one(
        lambda: _search(writer, "group", 1),
        lambda: _search(writer, "groups", 0),
        lambda: (f"ray({one}, {_way(writer)})", "Cell"),
        lambda: (f"between({other if writer.world.reckless() else 'Cell.a1'}, Cell.c1)", "Cell"),
    )


def _rim(writer):
    name, cell = writer.world.fresh("e"), writer.cell()
    return writer.world.one(
        lambda: f"{writer.pick(['on_rim', 'is_corner'])}({cell})",
        lambda: f"on_side({cell}, north if {writer.cell()} == {cell} else east)",
        lambda: f"enclosed({cell} by {name} in Cell if {_test(writer, name, 'Cell')})",
    )


def board_number(writer):
    if not writer.world.has_board:
        return None
    name = writer.world.fresh("e")
    return writer.world.one(
        lambda: _search(writer, "shortest_path", 2, weighs=True)[0],
        lambda: _search(writer, "longest_path", 0, weighs=True)[0],
        lambda: f"size({_listing(writer)[0]})",
        lambda: f"sum(ordinal({name}) for {name} in {_listing(writer)[0]})",
    )


def board_truth(writer):
    if not writer.world.has_board:
        return None

    def membership():
        listing, places = _listing(writer)
        return f"({_place(writer, places)} in {listing})"

    return writer.world.one(
        lambda: _search(writer, "connected", 2)[0],
        membership,
        lambda: _rim(writer),
        lambda: _rim(writer),
        lambda: f"(step({writer.cell()}, {_way(writer)}) == {writer.cell()})",
        lambda: f"(direction({writer.cell()}, {writer.cell()}) == {_way(writer)})",
    )
