"""Sudoku Explainer's scale: the first rung that has a hint applies just that one."""
