"""The ladders, as data, and the drivers that climb them."""
