"""Running `check`: configurations, workers, the order of work and kept verdicts."""
