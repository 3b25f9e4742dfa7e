"""Questions that need no help from the author: a file finds each kind."""
