"""Climbing by rounds: the cheapest rung that finds anything applies all its steps together."""
