"""Running a `Game`: engines, views, replays, agents and batches."""
