"""The arguments that play ends, that it can, and that only luck keeps it going."""
