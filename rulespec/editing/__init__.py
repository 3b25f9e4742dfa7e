"""What an editor needs to know of a spec that is being typed."""
