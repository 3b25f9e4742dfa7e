"""Printing and saving: the terminal, tables, files and charts."""
