"""Does play end? `terminates`, `terminates:NAME`, `can_end` and `possible:NAME`."""
