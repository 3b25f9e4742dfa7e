"""The slips that authors and translators make, as edits to the syntax tree."""
