"""Patterns that need one of their guardians to be true."""

from itertools import pairwise

from fastchain.proofs.candidates import PEERS, among, live, lowest, members
from fastchain.proofs.step import Step, code_literal
from fastchain.report.accounts.account import Account, pair_link
from fastchain.report.names import cells_name, claim, digits_name, houses_name, listing


def _guarded(step: Step, proof: str, otherwise: str, area: str) -> Account:
    p = step.pattern.named
    guardians = among(~p.digits, p.cells) & live(step.position)
    claims = [claim(code_literal(code, True)) for code in members(guardians)]
    so = listing(claims, "or") if claims else "this position cannot be solved"
    return Account(
        proof,
        f"With only those digits, {otherwise}. So {so}.",
        areas={area: p.cells},
        marks={"pattern's digit": among(p.digits, p.cells), "guardian": guardians},
    )


def oddagon(step: Step) -> Account:
    """The ring is a shortest one, so no cell sees any but its neighbours."""
    p = step.pattern.named
    ring, left = [lowest(p.cells)], p.cells & p.cells - 1
    while left:
        ring.append(lowest(left & PEERS[ring[-1]]))
        left ^= 1 << ring[-1]
    way = "-".join(cells_name(1 << cell) for cell in ring)
    proof = f"the ring {way} has {digits_name(p.digits)} in each of its {len(ring)} cells"
    account = _guarded(step, proof, "they would have to alternate round an odd ring", "ring")
    account.links = [
        pair_link(lowest(p.digits), 1 << one | 1 << other, False)
        for one, other in pairwise([*ring, ring[0]])
    ]
    return account


def tridagon(step: Step) -> Account:
    p = step.pattern.named
    proof = f"{cells_name(p.cells)} are a tridagon on {digits_name(p.digits)}"
    otherwise = "their cyclic order would be reversed on the way round the four boxes"
    return _guarded(step, proof, otherwise, "tridagon")


def extended_rectangle(step: Step) -> Account:
    p = step.pattern.named
    proof = f"{cells_name(p.cells)} face each other with the same of {digits_name(p.digits)}"
    otherwise = f"{houses_name(p.lines)} could swap them for a second solution"
    account = _guarded(step, proof, otherwise, "deadly pattern")
    account.houses = p.lines
    return account
