"""What a generated spec asks about its game."""

import re

from tests.support.generated_expressions import Writer, sort_of
from tests.support.generated_statements import Author, Lines, indented

_CHECKS = ("faults", "never_stuck", "invariant:claim", "terminates", "terminates:spell")


def questions(author: Author, rules: Lines) -> Lines:
    """Each kind but the first few is left out of most specs, which keeps their proofs quick."""
    writer, world = author.writer, author.writer.world
    heading = writer.pick(re.findall(r"action (\w+)\((.*)\):", "\n".join(rules)))
    lines = _always(writer) + _strategy(writer, *heading)
    for more in (_secret, _known, _measure, _picture):
        lines += more(writer) if world.maybe(0.3) else []
    if world.maybe(0.3):
        lines += indented('position midway "Midway"', author.block(3))
    return lines + (_case(author, *heading) if world.maybe(0.3) else [])


def _always(writer: Writer) -> Lines:
    world, seated = writer.world, writer.binding("p", "Player").without("actor", "ranking")
    keys = [seated.value("number"), *writer.pick([[], [seated.value("bool")], ["p == turn"]])]
    keys = [f"lowest ({key})" if world.maybe(0.1) else key for key in keys]
    keys += ["lowest ordinal(p)"] * world.maybe(0.1)
    side = seated.value(writer.pick(["Suit", "Player"]))
    side = writer.pick([side, f"none if p == turn else ({side})"])
    loss = writer.without("actor", "ranking").value("bool")
    losses = [f"everybody loses if {loss}"] * world.maybe(0.25)
    entry = writer.binding("c", "Card").value("number")
    test = writer.value("bool")
    true = [f"{test} or not {test}", "in_play(ace) <= 4", "any(wins(p) for p in Player)"]
    true[-1] += f" or ({loss})" * len(losses)
    doubtful = [test, f"{test} or {writer.value('bool')}", "size(deck) > 0", "phase != over"]
    return [
        f"ranking p by {', '.join(keys)}",
        *[f"side p = {side}"] * world.maybe(0.25),
        *losses,
        "conserve Card",
        f"invariant claim: {writer.pick(true if world.maybe(0.5) else doubtful)}",
        f"terminates spell: {writer.pick(['level != 1', writer.value('bool')])}",
        *[f'metric each_kind[c in Wild] "By kind" = {entry}'] * world.maybe(0.2),
        'metric events "Events"',
        'metric deeds[Player][Wild] "Deeds"',
        f'metric final "At the end" = {writer.value("number")}',
        'edge noticed "What if it is noticed?"',
        *indented('edge met "What if this holds?"', [f"when {writer.value('bool')}"]),
    ]


def _parameters(declared: str) -> list[tuple[str, str]]:
    # A test may read a narrowed parameter of the action around it.
    narrowed = r"(?:^|, |secret )(any_([A-Za-z]+)\d+) in "
    found = re.findall(rf"(\w+): (handful|[^ ,]+)|{narrowed}", declared)
    return [
        *{a or b: (type_ or sort).replace("number", "0..1") for a, type_, b, sort in found}.items()
    ]


def _strategy(writer: Writer, action: str, declared: str) -> Lines:
    world, inner, parameters = writer.world, writer, _parameters(declared)
    for name, type_ in parameters:
        inner = inner.binding(name, type_ if type_ == "handful" else sort_of(type_))
    lines = [f"{action}({', '.join(name for name, _ in parameters)}) only if {inner.value('bool')}"]
    if world.maybe(0.7):
        goal = writer.pick(["level < 2", "true", writer.value("bool")])
        start = writer.pick(["level == 0", goal, writer.value("bool")])
        lines += [f"by {writer.pick(['p1', 'p2'])}", f"from {start}", f"keeps {goal}"]
        lines += [f"given {writer.value('bool')}"] * world.maybe(0.4)
    listed = ["with picky", f"prefer {lines[0].replace(' only if ', ' if ', 1)}"]
    listed.append(f"prefer {action}")
    heir = indented('strategy heir "Pickier"', listed) * world.maybe(0.1)
    return indented('strategy picky "Picky"', lines) + heir


def _secret(writer: Writer) -> Lines:
    slot = writer.pick(writer.world.variables + writer.world.zones)
    during = f" while {writer.value('bool')}" * writer.world.maybe(0.7)
    if slot.indices[:1] == ("Player",):
        return [f"secret kept for p in Player: {slot.name}[p] from next(p){during}"]
    return [f"secret kept: {slot.name} from p2{during}"]


def possibility(writer: Writer) -> Lines:
    over = writer.world.maybe(0.5)
    inner = writer.binding("p", "Player") if over else writer
    during = f" while {inner.value('bool')}" * writer.world.maybe(0.7)
    return [f"possible hope{' for p in Player' * over}: {inner.value('bool')}{during}"]


def _known(writer: Writer) -> Lines:
    heading = f'known {writer.pick(_CHECKS)} "Expected"'
    if writer.world.maybe(0.1):
        return [heading]
    return indented(heading, [f"when {writer.value('bool')}"])


def _measure(writer: Writer) -> Lines:
    return [f"measure progress: {writer.value('number')}, {writer.value('bool')}"]


def _picture(writer: Writer) -> Lines:
    if not writer.world.has_board:
        return []
    tests = [writer.binding("spot", "Cell").value("bool") for _ in range(3)]
    return indented(
        "picture spot in Cell", [*(f'"{n}" means "it" if {t}' for n, t in enumerate(tests)), '"."']
    )


def _case(author: Author, action: str, declared: str) -> Lines:
    writer = author.writer

    def move() -> str:
        types = [type_ for _, type_ in _parameters(declared)]
        given = (writer.handful() if each == "handful" else writer.of_type(each) for each in types)
        return f"{action}({', '.join(given)})"

    lines = indented(f"given{writer.pick(['', ' with chance ace'])}", author.block(3))
    lines.append(f"refuse {move()}" + writer.pick(["", ' because "not now"']))
    lines.append(f"play {move()}" + writer.pick(["", " with chance cat"]))
    return indented('case tried "What if?"', [*lines, f"expect {writer.value('bool')}"])
