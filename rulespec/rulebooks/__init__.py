"""A rulebook file, as sentences with their lines."""
