"""What every part of lowering shares: the program, scopes, values and constants."""
