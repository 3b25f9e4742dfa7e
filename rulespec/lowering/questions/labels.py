"""The words that readers see in place of a spec's names."""

from collections.abc import Iterable

from rulespec import limits
from rulespec.diagnostics import find, unknown
from rulespec.lowering.core.program import Program
from rulespec.lowering.declarations import families, members
from rulespec.syntax import nodes

Labels = dict[tuple[str, str], tuple[str, ...]]

# For each kind of thing and each name, what may stand between braces in its label.
_Names = dict[str, dict[str, set[str]]]


def labels(program: Program, declared: nodes.Labels) -> Labels:
    patched = program.patched
    # A patch may take away what the base game labels, so those labels are judged without one.
    if patched.is_from_variant(declared) or not (patched.variants or patched.settings):
        names = program.once("labelled", "labels", declared.span, lambda: _names(program))
        program.each(declared.lines, lambda line: _check(line, names.get(line.what, {})))
    return {(line.what, line.name): _texts(line) for line in declared.lines}


def _texts(line: nodes.Label) -> tuple[str, ...]:
    """A lone text with blanks cannot name the thing in general."""
    first, *rest = (text.value for text in line.texts)
    has_blanks = any(match[1] for match in nodes.PLACEHOLDER.finditer(first))
    return (line.name.replace("_", " "), first) if has_blanks and not rest else (first, *rest)


def merged(program: Program, blocks: Iterable[Labels]) -> Labels:
    """A later line wins, and any line wins over a table's `label` column."""
    written = {key: texts for block in blocks for key, texts in block.items()}
    tabled: Labels = {
        ("value", f"{declared.name}.{member.name}"): (member.label,)
        for declared in program.all(nodes.Family, "enum", "pieces", "links")
        for member in members.read(program, declared)
        if member.label and ("value", member.name) not in written
    }
    return tabled | written


def _check(line: nodes.Label, names: dict[str, set[str]]) -> None:
    allowed = find(line.what, line.name, line.span, names)
    for text in line.texts:
        for match in nodes.PLACEHOLDER.finditer(text.value):
            if match[1] is not None and match[1] not in allowed:
                what = f"index or parameter of `{line.name}` called"
                raise unknown(what, match[1], text.span, sorted(allowed))


def _names(program: Program) -> _Names:
    """What any variant declares counts too, so that all the labels can stand in one place."""
    found: _Names = {"phase": {"over": set()}, "value": {"none": set()}}
    values = [(each.name, each.labels) for each in families.all_families(program)]
    values += [(each.name, each.labels) for each in (program.directions, program.sides)]
    values.append(("Player", tuple(f"p{n + 1}" for n in range(limits.PLAYERS))))
    for symbol in program.symbols:
        placeholders = found.setdefault(symbol.kind, {}).setdefault(symbol.name, set())
        for each in symbol.declarations.values():
            if isinstance(each, nodes.Zone | nodes.Variable):
                placeholders.update(str(n + 1) for n in range(len(each.indices)))
            elif isinstance(each, nodes.Rule):
                placeholders.update(parameter.name for parameter in each.parameters)
            elif isinstance(each, nodes.Ranking):
                found.setdefault("key", {}).update(
                    (str(n + 1), set()) for n in range(len(each.keys))
                )
            elif isinstance(each, nodes.Family):
                values.append((each.name, tuple(member.name for member in each.members)))
            elif isinstance(each, nodes.Kind):
                values.append((each.family.name, (each.name,)))
    for family, labels in values:
        found["value"].update((name, set()) for n in labels for name in (n, f"{family}.{n}"))
    return found
