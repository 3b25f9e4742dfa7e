"""The arguments that a strategy keeps its claim."""
