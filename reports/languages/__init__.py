"""Texts in the reader's language, from gettext catalogues."""
