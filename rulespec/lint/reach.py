"""What the rules read, in one configuration. It goes by names in the syntax tree."""

from collections import defaultdict
from collections.abc import Callable

from rulespec.patches import Patched
from rulespec.syntax import nodes

# These count only if something that counts names them.
ON_DEMAND = ("define", "rule", "table", "option", "ambiguity")
_RULES = (*nodes.TYPE_KEYWORDS, "zone", "var", "phase", "ranking", "side", "everybody")


def reached(patched: Patched, is_asked: Callable[[nodes.Declaration], bool]) -> list[nodes.Node]:
    """Every node of the rules, of the questions that are asked, and of all that those name."""
    named: dict[str, list[nodes.Node]] = defaultdict(list)
    waiting: list[nodes.Node] = []
    for each in patched.declarations:
        if each.keyword in ON_DEMAND or (each.keyword == "strategy" and not is_asked(each)):
            named[nodes.called(each)].append(each)
        elif each.keyword in _RULES or is_asked(each):
            waiting.append(each)
    for settings in patched.settings.values():
        declared = settings[0].declared
        (waiting if "." in declared else named[declared]).extend(settings)
    found: list[nodes.Node] = []
    while waiting:
        found += (parts := nodes.walk(waiting))
        waiting = [each for name in names_in(parts) for each in named.pop(name, ())]
    return found


def names_in(parts: list[nodes.Node]) -> set[str]:
    return {part.name for part in parts if isinstance(part, nodes.Name)}


def tells_apart(patched: Patched, ambiguity: str, one: str, other: str) -> bool:
    """False if the rules never name the ambiguity, or only compare it with its other readings."""
    parts = reached(patched, lambda _: False)
    declared = (each for each in patched.declarations if isinstance(each, nodes.Ambiguity))
    readings = {r.name for each in declared if each.name == ambiguity for r in each.readings}
    uses = {id(part) for part in parts if isinstance(part, nodes.Name) and part.name == ambiguity}
    for part in parts:
        if isinstance(part, nodes.Comparison) and set(part.ops) <= {"==", "!=", "in", "not in"}:
            inside = nodes.walk(part.operands)
            if names_in(inside) <= {ambiguity, *readings - {one, other}}:
                uses -= set(map(id, inside))
    return bool(uses)
