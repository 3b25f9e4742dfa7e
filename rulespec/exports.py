"""Public names that are imported on first use, so that `--help` and `list` wait for none."""

import sys
from collections.abc import Callable
from importlib import import_module


def on_first_use(
    package: str, **modules: str
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`, given the module that holds each name."""

    def find(name: str) -> object:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{modules[name]}"), name)

    return find, lambda: list(sys.modules[package].__all__)
