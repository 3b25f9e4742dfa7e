"""Questions about several rule sets."""
