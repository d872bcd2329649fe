"""The puzzle itself: geometry, the position, notation, the solver and morphs."""
