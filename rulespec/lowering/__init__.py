"""Syntax trees to the lowered form: names, types and constant folding."""
