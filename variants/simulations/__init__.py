"""How one rule set plays."""
