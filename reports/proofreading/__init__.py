"""The files that `proofread` takes."""
