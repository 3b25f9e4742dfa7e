"""Does play end? `terminates`, `terminates:NAME` and `can_end`."""

from properties.termination.stages import decide, hunt

__all__ = ["decide", "hunt"]
