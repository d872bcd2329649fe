"""Kernels that work at given positions, without climbing a ladder."""
