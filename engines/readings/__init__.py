"""Playing two readings of a spec side by side."""
