"""What all nodes share. Spans are left out of equality, so equal text gives equal nodes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import dataclass_transform

from rulespec.diagnostics import Span


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
@dataclass(frozen=True)
class Node:
    """Each subclass is a frozen dataclass."""

    span: Span = field(compare=False, repr=False)

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)


def children(parent: Node) -> list[Node]:
    found = []
    for value in vars(parent).values():
        if isinstance(value, Node):
            found.append(value)
        elif isinstance(value, tuple):
            found += [part for part in value if isinstance(part, Node)]
    return found


def levels(roots: Sequence[Node]) -> Iterator[Sequence[Node]]:
    """`roots`, then all their children, and so on."""
    while roots:
        yield roots
        roots = [child for parent in roots for child in children(parent)]


def depth(root: Node) -> int:
    return sum(1 for _ in levels([root]))


def walk(roots: Sequence[Node]) -> list[Node]:
    return [each for level in levels(roots) for each in level]
