"""The commands: each reads flags, calls one function and prints.

Everything but click is imported inside the command that needs it, so that `--help` is instant.
"""
