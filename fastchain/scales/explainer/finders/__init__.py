"""Sudoku Explainer's finders. Each reports one hint: the one that Sudoku Explainer would take."""
