"""Type-checking and lowering expressions, of which a type is one."""
