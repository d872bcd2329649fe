"""The catalogue of techniques, and the kernels that find them."""
