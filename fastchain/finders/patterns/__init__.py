"""Techniques that find a pattern and name its parts, one module for each family."""
