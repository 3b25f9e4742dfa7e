"""Does a strategy do what it claims? `strategy:NAME`."""

from properties.strategies.stages import decide, hunt

__all__ = ["decide", "hunt"]
