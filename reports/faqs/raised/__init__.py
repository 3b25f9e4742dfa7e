"""The words of the questions that rulespec raises: a file for each kind."""
