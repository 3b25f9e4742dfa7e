"""A line of play, written as a `case` to paste into the spec."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, islice, takewhile
from pathlib import Path
from textwrap import dedent

from engines.places import declared_places
from engines.play.loop import has_ended
from engines.reference import Reference
from engines.steps import Step
from properties.auditing.positions import equation
from properties.case_texts import INDENT, script_lines, turns_of
from properties.cases import run_case
from reports.workbench.lines import Line
from rulespec import InputError, Spec, ir, patches
from rulespec.syntax import nodes

_MOST_EXPECTED = 8


def case_text(spec: Spec, line: Line) -> str | None:
    """It has been run, and holds. None if no case of `spec` can tell of this play.

    A last turn that breaks down, or that is not over, is left out.
    """
    game, engine, turns = line.game, Reference(line.game), turns_of(line.steps)
    last = turns[-1][-1]
    if last.fault or (engine.is_automatic(last.after) and not has_ended(engine, last)):
        turns.pop()
    if not turns or line.spec is not spec:
        return None
    taken = {each.name for each in spec.cases(game.configuration)}
    name = next(n for n in (f"played_{number}" for number in count(1)) if n not in taken)
    files = [Path(each).name for each in game.configuration.variants if not each.isidentifier()]
    lines = ['answer ""', *(f"# This needs --with {each}" for each in files)]
    lines += script_lines(game, _given(line), turns)

    def text(lines: Sequence[str]) -> str:
        heading = f'case {name} "What happens in this play?":\n'
        return heading + "".join(f"{INDENT}{each}\n" for each in lines)

    def compiles(expected: str) -> bool:
        with suppress(InputError):
            return bool(spec.drafted(text([expected]), game.configuration))
        return False

    expected = (f"expect {each}" for each in _outcome(game, turns[-1]))
    whole = text([*lines, *islice(filter(compiles, expected), _MOST_EXPECTED)])
    with suppress(InputError):
        own, case = spec.drafted(whole, game.configuration)
        return whole if run_case(Reference(own, audit=False), case).complete else None
    return None


def _given(line: Line) -> list[str]:
    """The lines that set up its opening, as the spec writes them."""
    if not line.opening:
        return []
    kind = nodes.Case if isinstance(line.opening, ir.Case) else nodes.Position
    declared = patches.apply(line.spec.declarations, line.game.configuration).declarations
    node = next(n for n in declared if isinstance(n, kind) and n.name == line.opening.name)
    assert isinstance(node, nodes.Case | nodes.Position)
    if not (block := node.given if isinstance(node, nodes.Case) else node.body):
        return []
    span = block[0].span
    first, *rest = line.spec.lines(span.file)[span.line - 1 :]
    margin = first[: len(first) - len(first.lstrip())]
    if len(margin) < span.column - 1 and ":" in first[: span.column - 1]:
        return [first[span.column - 1 :]]
    written = (each for each in rest if each.strip() and not each.lstrip().startswith("#"))
    return dedent("\n".join([first, *takewhile(lambda n: n.startswith(margin), written)])).split(
        "\n"
    )


def _outcome(game: ir.Game, turn: Sequence[Step]) -> Iterator[str]:
    """The phase that the turn leads to, and what it changed."""
    before, after = turn[0].before, turn[-1].after
    yield equation("phase", game.phase_names.label(after[ir.PHASE_CELL]))
    for variable in (each for each in game.variables if not each.internal):
        for at in variable.instances():
            if (value := after[variable.cell(at)]) != before[variable.cell(at)]:
                yield equation(variable.label(at), variable.type.family.label(value))
    for place in declared_places(game):
        was, now = (sum(state[each.start] for each in place.parts) for state in (before, after))
        if was != now:
            yield equation(f"size({place.label})", str(now))
