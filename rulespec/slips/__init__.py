"""The slips that authors and translators make, as changes to a spec's text."""
