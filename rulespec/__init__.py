"""From the text of a spec to a `Game`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rulespec.configuration import Configuration
    from rulespec.diagnostics import InputError
    from rulespec.ir.game import Game
    from rulespec.spec import Spec, load, loads

__all__ = ["Configuration", "Game", "InputError", "Spec", "load", "loads"]

_HOMES = {"Configuration": "configuration", "InputError": "diagnostics", "Game": "ir.game"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Imports on first use, so that `--help` and `list` do not wait for the compiler."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'spec')}"), name)


def __dir__() -> list[str]:
    return __all__
