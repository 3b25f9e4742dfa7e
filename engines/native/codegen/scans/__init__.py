"""Loops as operations on bit masks. Each pass is a lane, and has one bit of every mask."""
