"""Walking a graph breadth first, and what can be read from the graph of states."""
