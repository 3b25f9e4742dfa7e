"""Random choices for a player."""

from tests.support.generated_expressions import Writer


def narrowed_parameter(writer: Writer) -> tuple[Writer, str]:
    name, (domain, sort) = writer.world.fresh("a"), writer.pick(_domains(writer))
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
