"""The benchmark: `python -m bench [SECTION]...` prints a Markdown table of results and targets."""
