"""A tree of lines to a syntax tree, by recursive descent."""
