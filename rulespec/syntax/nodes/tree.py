"""What all nodes share. Spans are left out of equality, so equal text gives equal nodes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from typing import dataclass_transform

from rulespec.diagnostics import Span


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
@dataclass(frozen=True)
class Node:
    """Each subclass is a frozen dataclass."""

    # Lowering walks the tree many times. A slot keeps what a walk finds out of `vars`.
    __slots__ = ("__dict__", "__weakref__", "_levels")

    span: Span = field(compare=False, repr=False)

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)

    def __getstate__(self) -> dict[str, object]:
        return vars(self)


def children(parent: Node) -> list[Node]:
    found = []
    for value in vars(parent).values():
        if isinstance(value, Node):
            found.append(value)
        elif isinstance(value, tuple):
            found += [part for part in value if isinstance(part, Node)]
    return found


def _levels(root: Node) -> list[list[Node]]:
    """Its children, then all theirs, and so on."""
    found: list[list[Node]] | None = getattr(root, "_levels", None)
    if found is None:
        found, level = [], [root]
        while level := [child for parent in level for child in children(parent)]:
            found.append(level)
        object.__setattr__(root, "_levels", found)
    return found


def depth(root: Node) -> int:
    return 1 + len(_levels(root))


def walk(roots: Sequence[Node]) -> list[Node]:
    """`roots`, then all their children, and so on."""
    found = list(roots)
    for level in zip_longest(*map(_levels, roots), fillvalue=()):
        found += chain.from_iterable(level)
    return found
