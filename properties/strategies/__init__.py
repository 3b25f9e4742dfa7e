"""Does a strategy do what it claims? `strategy:NAME`."""
