"""Copying lowered code into another frame, or to another place in the same one."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, TypeVar, cast

from rulespec import ir
from rulespec.ir.analysis import rebuilt, walk

T = TypeVar("T")


class Renaming:
    """A local becomes what its slot `stands_for`, or else a new one, which `make` gives."""

    def __init__(
        self,
        make: Callable[[str, int, int], ir.Local],
        stands_for: dict[int, ir.Expr] | None = None,
    ) -> None:
        self._make, self._stands_for = make, dict(stands_for or {})

    def __call__(self, code: T) -> T:
        if not isinstance(code, ir.Local):
            return cast(T, rebuilt(code, self))
        if code.slot not in self._stands_for:
            self._stands_for[code.slot] = self._make(code.name, code.low, code.high)
        found = self._stands_for[code.slot]
        return cast(
            T,
            replace(found, family=code.family)
            if isinstance(found, ir.Local) and code.family
            else found,
        )


def free_locals(code: Iterable[Any]) -> dict[int, ir.Local]:
    """By slot, those that it reads and does not set."""
    parts = list(walk(code, into_calls=False))
    bound = {part.local.slot for part in parts if isinstance(part, ir.Loop | ir.Let)}
    found = {n.slot: n for n in parts if isinstance(n, ir.Local) and n.slot not in bound}
    return dict(sorted(found.items()))
