"""Each name of a spec, with its declarations, its type and its uses."""
