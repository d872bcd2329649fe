"""Steps: deductions with the patterns that prove them."""
