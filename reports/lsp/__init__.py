"""The language server: what `rulespec.editing` and `check` find, in the words of the protocol."""
