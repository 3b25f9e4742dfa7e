"""Work that can be stopped from outside: in a process, or in a thread."""
