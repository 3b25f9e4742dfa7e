"""Who may come to see each hidden thing, by a reading of the rules."""
