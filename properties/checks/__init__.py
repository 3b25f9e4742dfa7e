"""The kinds of check. Each that `ir.CHECK_KINDS` names is the `KIND` of the module of that name."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from properties.deciders.base import Kind


def kind_named(name: str) -> "Kind":
    """It is loaded only now, since only a worker should wait for Z3."""
    kind: Kind = import_module(f"{__name__}.{name}").KIND
    return kind
