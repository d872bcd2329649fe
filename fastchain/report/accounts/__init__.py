"""For each technique, a function from a step to an `Account` of its proof.

One for steps that have chains also takes the notation.
"""
