"""Prints two example puzzles for each technique, as CSV."""

import fastchain

print("technique,puzzle")
for technique in fastchain.techniques("full"):
    for puzzle in fastchain.generate(2, seed=3, ladder="full", uses=technique.name, related=True):
        print(f"{technique.name},{puzzle}", flush=True)
