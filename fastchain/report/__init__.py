"""Tables, notation and pictures."""
