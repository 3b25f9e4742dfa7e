"""Does play end? `terminates`, `terminates:NAME` and `can_end`."""

from properties.endings.stages import decide, hunt

__all__ = ["decide", "hunt"]
