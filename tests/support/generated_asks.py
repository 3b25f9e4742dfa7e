"""Random choices for a player."""

from collections.abc import Callable

from tests.support.generated_expressions import Writer


def narrowed_parameter(writer: Writer) -> tuple[Writer, str]:
    """Its name gives its sort, for the cases and strategies that read the heading."""
    domain, sort = writer.pick(_domains(writer))
    name = writer.world.fresh(f"any_{sort}")
    writer = writer.binding(name, sort)
    test = f" if {writer.below.value('bool')}"
    return writer, f"{name} in {domain}" + writer.pick(["", "", test, f'{test} else "not that"'])


def _domains(writer: Writer) -> list[tuple[str, str]]:
    below = writer.below
    return [
        (below.zone()[0], "Card"),
        (f"0..({below.of_type('0..1')})", "number"),
        (f"(turn, {below.value('Player')})", "Player"),
        ("Wild", "Card"),
    ]


def ask(writer: Writer, block: Callable[[Writer], list[str]]) -> list[str]:
    """Most have a move that is always legal, so that play goes on."""
    player = f"ask {writer.pick(['turn', writer.value('Player')])}"
    ending = writer.pick(
        ["", " or decline", " or decline", " if able", " or decline if able", None]
    )
    if ending is None:
        actions = [_action("action", writer, block, "", may_stick=n) for n in (True, False)]
        return _indented(player, [line for each in actions for line in each])
    lines = _action(f"{player} to", writer, block, ending, may_stick=bool(ending))
    return lines + (_indented("else", block(writer)) if ending and writer.world.maybe(0.6) else [])


def _action(start, writer, block, ending, *, may_stick):
    world, declared, opening = writer.world, "", []
    if may_stick and world.maybe(0.6):
        writer, declared = narrowed_parameter(writer)
    elif "able" not in ending and world.maybe(0.2):
        declared = f"picked: handful of {writer.below.zone()[0]} if size(picked) <= 1"
        writer = writer.binding("picked", "handful")
    elif world.maybe(0.7):
        declared = f"{(name := world.fresh('a'))}: bool"
        writer = writer.binding(name, "bool")
    if may_stick and world.maybe(0.2):
        opening.append(f"require {writer.value('bool')}")
    declared = declared and f"({writer.pick(['', 'secret '])}{declared})"
    return _indented(f"{start} {world.fresh('reply')}{declared}{ending}", opening + block(writer))


def _indented(heading: str, lines: list[str]) -> list[str]:
    return [f"{heading}:", *(f"    {line}" for line in lines)]
