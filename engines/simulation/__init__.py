"""Many games between agents, on either engine."""
