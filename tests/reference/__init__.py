"""Slow, obvious versions of the techniques, with sets. They share no code with the kernels."""
