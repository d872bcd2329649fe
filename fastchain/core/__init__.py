"""What every kernel stands on: layouts, vectors, geometry, the position and the compiler."""
