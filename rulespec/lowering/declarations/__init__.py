"""Lowering what is on the table: types' members, boards, options, variables and zones."""
