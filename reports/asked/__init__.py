"""Players' own questions, and the entries of a FAQ that answer them."""
