"""Aligned Pair Exclusion, as a technique of your own."""

from fastchain.kernels import CELL, PEERS, cells_of_size, conclude, eliminate, finder, has, members


@finder
def aligned_pair(position, found, bound):
    """Two cells cannot take the two digits of a bivalue cell that sees them both.

    A candidate goes if every candidate of the other cell is ruled out beside it.
    """
    bivalue = cells_of_size(position, 2)
    for cell in members(position.open):
        for other in members(position.open & ~CELL[cell]):
            excluders = bivalue & PEERS[cell] & PEERS[other]
            for digit in members(position.cells[cell] if excluders else 0):
                partners = position.cells[other]
                if has(PEERS[cell], other):
                    partners &= ~(1 << digit)
                for excluder in members(excluders & position.places[digit]):
                    partners &= ~(position.cells[excluder] ^ 1 << digit)
                if not partners:
                    eliminate(position, found, digit, CELL[cell])
            conclude(found, pair=CELL[cell] | CELL[other], excluders=excluders)
