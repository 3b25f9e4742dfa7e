"""What search found, kept as plain data to be tried first next time. None of it is trusted."""
