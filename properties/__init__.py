"""Questions about one rule set."""
