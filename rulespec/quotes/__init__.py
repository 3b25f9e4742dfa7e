"""Which sentence of the rulebook stands behind which lines of a spec."""
