"""`rulespec serve`: a table to play at in the browser."""
