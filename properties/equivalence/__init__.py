"""Are two rule sets the same game?"""
