"""The arguments that nobody learns what they should not."""
