"""For each technique, a function from a step to an `Account` of its proof."""
