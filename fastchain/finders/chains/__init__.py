"""Loops, chains and nets: one search in lanes of hypotheses, over several graphs."""
