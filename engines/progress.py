"""Where long work that nobody asked for by name, such as a training, shows how far it has come."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar

# Opens a bar with a label, to be told how much is done of how much. The command line sets it.
Bar = Callable[[str], AbstractContextManager[Callable[[int, int], None] | None]]
BAR = ContextVar[Bar]("bar", default=lambda label: nullcontext())
