"""Best play: exact values, with a bound on their error."""
