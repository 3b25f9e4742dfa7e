"""Lowering statements, and the rules, actions and phases that hold them."""
