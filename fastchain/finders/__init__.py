"""The finders, one module for each family, and the catalogue that names them."""
