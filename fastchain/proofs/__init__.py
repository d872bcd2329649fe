"""Steps: deductions with the patterns, chains and nets that prove them."""
