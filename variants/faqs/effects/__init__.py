"""Reading what cards and effects do from the rules' code, for the questions that are raised."""
