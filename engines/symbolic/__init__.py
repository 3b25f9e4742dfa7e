"""The symbolic engine: one step of a game as formulas, and Z3 to answer questions about them."""
