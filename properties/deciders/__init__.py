"""Work that several kinds of check share, each as a table of stages."""
