"""`no_leak`: two plays that look alike to a player go on looking alike."""
