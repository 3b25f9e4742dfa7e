"""Does play end? `terminates`, `terminates:NAME` and `can_end`."""
