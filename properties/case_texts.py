"""Steps of play, written as the lines of a case."""

from collections.abc import Iterable, Sequence

from engines.steps import Move, State, Step, action_of, argument_values, call_text
from rulespec import ir

INDENT, _WIDTH = "    ", 96


def turns_of(steps: Iterable[Step]) -> list[list[Step]]:
    """What comes before the first move; then each move, with the automatic steps after it."""
    turns: list[list[Step]] = [[]]
    for step in steps:
        turns += [[]] * bool(step.move)
        turns[-1].append(step)
    return turns


def move_text(game: ir.Game, state: State, move: Move) -> str:
    def argument(parameter: ir.Parameter, values: State) -> str:
        if parameter.handful:
            pieces = zip(parameter.type.family.labels, values, strict=True)
            return f"[{', '.join(kind for kind, count in pieces for _ in range(count))}]"
        return parameter.type.family.label(values[0])

    action = action_of(game, state, move)
    return call_text(action, [argument(*each) for each in argument_values(action, move)])


def _luck(turn: Sequence[Step]) -> str:
    names = [odds.family.label(value) for step in turn for odds, value in step.outcomes]
    if not names:
        return ""
    if len(listed := ", ".join(names)) < _WIDTH // 2:
        return f" with chance {listed}"
    lines = [""]
    for name in names:
        lines += [""] * (len(lines[-1]) + len(name) > _WIDTH - 12)
        lines[-1] += f"{name}, "
    inside = "".join(f"\n{INDENT * 2}{line.rstrip()}" for line in lines).rstrip(",")
    return f" with chance ({inside}\n{INDENT})"


def script_lines(
    game: ir.Game, given: Iterable[str], turns: Sequence[Sequence[Step]], *, is_fixed: bool = True
) -> list[str]:
    """All but the expectations, with the player count first. Chance is left free unless fixed."""
    configuration, lines = game.configuration, [f"players {game.players}"]
    lines += (f"with {each}" for each in configuration.variants if each.isidentifier())
    lines += (f"read {each.name} = {each.value}" for each in configuration.readings)
    lines += (f"set {each.name} = {each.value}" for each in configuration.options)
    given, luck = [INDENT + each for each in given], _luck(turns[0]) * is_fixed
    lines += [f"given{luck}{':' * bool(given)}", *given] if given or luck else []
    for turn in turns[1:]:
        assert turn[0].move
        lines.append(
            f"play {move_text(game, turn[0].before, turn[0].move)}{_luck(turn) * is_fixed}"
        )
    return lines
