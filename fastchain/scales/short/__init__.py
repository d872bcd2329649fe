"""Short ways through a puzzle: to its solution for `--short`, and to the next digit for `hint`."""
