"""Looking for real plays that break a check."""
