"""What each command prints, as text, JSON and CSV."""
