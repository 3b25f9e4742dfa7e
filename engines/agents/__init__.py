"""The agents that choose moves."""
