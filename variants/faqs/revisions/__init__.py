"""What an answer rests on, and so what a change of the spec does to it."""
