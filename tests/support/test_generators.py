"""The generated specs, on which the engines and provers are tested, leave out nothing.

What is wanted comes from the syntax's own classes, so a new construct fails here until it is
generated, or is listed below with a reason.
"""

import random
from collections import defaultdict
from dataclasses import fields
from itertools import product
from typing import get_args, get_type_hints

import pytest

from rulespec import ir
from rulespec.ir.analysis import play_code, walk
from rulespec.lowering.expressions.builtins import every_name
from rulespec.syntax import nodes
from rulespec.syntax.nodes import tree
from tests.support.generated_specs import generated_spec

# These choose, name or read in a game. The engines meet only their result.
NOT_PLAYED = {
    *("EachKind", "Edit", "Label", "Labels", "Witness", "Context", "Declaration"),
    *("Header.encoding", "Family.sheet", "Family.encoding", "Member.assumed", "Member.label"),
    *("Kind", "Family.changes", "Rulebook", "NoRule", "Ruling"),
    *("Showing", "Secret.until_shown", "Secret.showings"),
    *("Rule.phase", "Variant.edits", "Players.name", "Ranking.name", "Side.name", "Loss.name"),
}
# These hold types, names and constants, which are worked out while compiling.
CONSTANT = {
    *(
        "Entry",
        "Parameter",
        "Setting",
        "Member",
        "Family",
        "Subset",
        "Zone",
        "Variable",
        "OrNone",
        "Regions",
    ),
    *(
        "While.limit",
        "Rule.depth",
        "MetricIndex.type",
        "Secret.subject",
        "Secret.watcher",
        "Claim.player",
    ),
    *("Attempt.chance", "Case.chance"),
}
# These stand only in a declaration.
NO_VALUE = {"Entry", "Text", "OrNone", "Container"}
# Not met within the specs that a test has time for.
TOO_RARE = {
    ("Through.length", "Pieces"),
    ("Through.length", "Range"),
    ("Through.otherwise", "Range"),
}
OPERATORS = {
    *ir.OPERATORS.keys() - {"bit"},
    "and",
    "or",
    "implies",
    "not",
    ">",
    ">=",
    "in",
    "not in",
}
FORMS = {"=", "+=", "-=", "kind", "all", "top", "these"}


def concrete(base):
    found = {each for child in base.__subclasses__() for each in (child, *concrete(child))}
    return found - {nodes.Declaration, ir.Bounded, ir.Located}


def mentions(annotation, union):
    parts = get_args(annotation)
    return set(get_args(union)) <= set(parts) or any(mentions(each, union) for each in parts)


def every_field(*left_out):
    for cls in concrete(tree.Node):
        for field in fields(cls):
            name = f"{cls.__name__}.{field.name}"
            if field.compare and not any({cls.__name__, name} & each for each in left_out):
                yield name, get_type_hints(cls, localns=vars(nodes))[field.name]


def places_of(cls):
    """A class that several keywords share is a place for each of them."""
    for name, annotation in every_field(NOT_PLAYED, CONSTANT):
        if mentions(annotation, cls):
            yield from (f"{name}{keyword}" for keyword in KEYWORDS.get(name, [""]))


KEYWORDS = {
    "Question.value": [":invariant", ":terminates", ":metric", ":edge"],
    "Rule.body": [":rule", ":action"],
    "Phase.body": [":automatic", ":then"],
}


def place(node, field):
    name = f"{type(node).__name__}.{field}"
    if name == "Phase.body":
        return name + (":then" if node.each else ":automatic")
    return name + f":{node.keyword}" if name in KEYWORDS else name


def note(node, met):
    """Adds what stands in each of its places. Gives the classes of all that is in it."""
    inside = {type(node).__name__}
    for field, value in vars(node).items():
        here = met[place(node, field)]
        for part in value if isinstance(value, tuple) else [value]:
            if isinstance(part, tree.Node):
                # A lone word, such as `pass`, is parsed as a call that may be a keyword.
                under, meant = note(part, met), getattr(part, "as_keyword", None) or part
                here |= {type(meant).__name__} if isinstance(part, nodes.Statement) else under
                inside |= under
            elif field in ("op", "ops", "what"):
                met["words"].add(part)
        met[f"{type(node).__name__}.{field}"].add(bool(value))
    if isinstance(node, nodes.Call):
        met["words"].add(node.callee.name)
    return inside


def never_generated(wanted, most_specs):
    met = defaultdict(set)
    for seed in range(most_specs):
        for declaration in generated_spec(random.Random(seed)).declarations:
            note(declaration, met)
        if not (wanted := {(where, what) for where, what in wanted if what not in met[where]}):
            break
    return sorted(wanted, key=str)


def test_every_part_of_every_construct_is_generated_and_left_out():
    wanted = {("words", word) for word in (*OPERATORS, *FORMS, *every_name())}
    for name, annotation in every_field(NOT_PLAYED, {"RuleCall.as_keyword", "Known.context"}):
        wanted.add((name, True))
        if annotation is bool or type(None) in get_args(annotation):
            wanted.add((name, False))
    assert never_generated(wanted, 150) == []


def test_every_lowered_node_is_generated():
    wanted = concrete(ir.Node) - {ir.Clamped, ir.UncheckedPiece, ir.Scan}
    for seed in range(60):
        wanted -= {*map(type, walk(play_code(generated_spec(random.Random(seed)).game())))}
        if not wanted:
            break
    assert wanted == set()


@pytest.mark.slow
def test_every_construct_is_generated_in_every_place():
    statements = {each.__name__ for each in get_args(nodes.Statement)} - {"Require"}
    values = {each.__name__ for each in get_args(nodes.Expr)} - NO_VALUE
    blocks = {*places_of(nodes.Statement)} - {"RuleCall.as_keyword"}
    wanted = {*product(blocks, statements), *product(places_of(nodes.Expr), values)}
    outermost = ("Case.given", "Position.body", "Phase.body:automatic", "Phase.body:then")
    wanted -= {*product(outermost, ("Return", "Break")), ("Rule.body:rule", "Break")}
    wanted -= {("Case.given", "Ask"), ("Position.body", "Ask")}
    # The hand that is passed on is the one at the loop's seat.
    wanted -= {*product(["PassOn.source"], values - {"Name", "Index"})}
    # A value there is lowered as a case's argument is, and then only compared with the move's.
    wanted -= {*product(["Preference.arguments"], values - {"Name"})}
    assert never_generated((wanted - TOO_RARE) | {("Rule.body:action", "Require")}, 3000) == []
