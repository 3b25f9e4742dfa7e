"""Component tables and text maps, read into the members of a type."""
