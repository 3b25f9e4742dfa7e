"""What a spec says to no purpose: unused names, and lines with no effect."""
