"""`secret:NAME`: no step tells a player what the secret holds."""
