"""Which account goes with which technique, and steps as text."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from fastchain.proofs.candidates import ALL_CELLS
from fastchain.proofs.step import Pattern, Step
from fastchain.report.accounts import basics, chains, colors, nets, one_digit, uniqueness, wings
from fastchain.report.accounts.account import Account
from fastchain.report.names import cells_name, digits_name, effect, houses_name
from fastchain.report.notation import check_notation
from fastchain.sudoku.geometry import ALL_DIGITS, ALL_HOUSES

_SIZES = ("pair", "triple", "quad")
_FISH = ("x-wing", "swordfish", "jellyfish")
_BY_PATTERN: dict[str, Callable[[Step], Account]] = {
    "full-house": basics.full_house,
    "hidden-single": basics.hidden_single,
    "naked-single": basics.naked_single,
    **dict.fromkeys(("pointing", "claiming"), basics.intersection),
    **{f"naked-{size}": basics.naked_subset for size in _SIZES},
    **{f"hidden-{size}": basics.hidden_subset for size in _SIZES},
    **{
        f"direct-{n}": basics.direct
        for n in ("pointing", "claiming", "hidden-pair", "hidden-triple")
    },
    **{f"almost-locked-{size}": basics.almost_locked_candidates for size in _SIZES[:2]},
    **{f"aligned-{size}-exclusion": basics.aligned_exclusion for size in ("pair", "triplet")},
    "sue-de-coq": basics.sue_de_coq,
    **{f"{finned}{fish}": one_digit.fish for finned in ("", "finned-") for fish in _FISH},
    **dict.fromkeys(("franken-fish", "mutant-fish"), one_digit.fish),
    **dict.fromkeys(("skyscraper", "two-string-kite", "turbot-fish"), one_digit.two_strong_links),
    "empty-rectangle": one_digit.empty_rectangle,
    "template": one_digit.template,
    **dict.fromkeys(("xy-wing", "xyz-wing", "wxyz-wing"), wings.pivot_wing),
    "w-wing": wings.w_wing,
    **dict.fromkeys(("unique-rectangle", "unique-loop"), uniqueness.unique_pattern),
    "hidden-rectangle": uniqueness.hidden_rectangle,
    "avoidable-rectangle": uniqueness.avoidable_rectangle,
    "bug": uniqueness.bug,
    "remote-pair": colors.remote_pair,
    "simple-colors": colors.simple_colors,
    "multi-colors": colors.multi_colors,
    "medusa": colors.medusa,
}
_BY_CHAINS: dict[str, Callable[[Step, str], Account]] = {
    **dict.fromkeys(("als-xz", "als-xy-wing", "als-chain"), chains.chain_of_sets),
    "death-blossom": chains.death_blossom,
    "forcing-chain": chains.forcing_chain,
}


def is_loop(step: Step) -> bool:
    return len(step.chains) == 1 and step.technique not in _BY_CHAINS


def _unknown(step: Step) -> Account:
    """A user's own technique: whatever it passed to `conclude`, with no meaning attached."""
    p = step.pattern
    parts = (
        ("digits", digits_name, p.digits & ALL_DIGITS),
        ("cells", cells_name, p.cells & ALL_CELLS),
        ("other cells", cells_name, p.others & ALL_CELLS),
        ("base", houses_name, p.base & ALL_HOUSES),
        ("cover", houses_name, p.cover & ALL_HOUSES),
    )
    _, cells, others, base, cover = (bits for _, _, bits in parts)
    return Account(
        "; ".join(f"{label} {name(bits)}" for label, name, bits in parts if bits),
        houses=base,
        covers=cover,
        areas={"cells": cells, "other cells": others},
    )


def describe(step: Step, notation: str = "nice-loop") -> Account:
    """A step's account, with the effect added to its proof."""
    check_notation(notation)
    if is_loop(step):
        return chains.loop(step, notation)
    if step.net:
        account = nets.net(step)
    elif step.chains and step.technique in _BY_CHAINS:
        account = _BY_CHAINS[step.technique](step, notation)
    elif step.chains:
        account = nets.dynamic_chain(step)
    elif step.pattern != Pattern():
        account = _BY_PATTERN.get(step.technique, _unknown)(step)
    else:
        account = Account("")
    account.proof = f"{account.proof} => {effect(step)}" if account.proof else effect(step)
    return account


def step_text(step: Step) -> str:
    account = describe(step)
    if is_loop(step):
        return account.proof
    return "\n  ".join([f"{step.technique}: {account.proof}", *account.lines])


def joined(steps: Iterable[Step]) -> list[Step]:
    """Make one step of those in a row that come from the same continuous loop, to show it once."""
    shown: list[Step] = []
    for step in steps:
        if shown and is_loop(step) and replace(shown[-1], eliminations=step.eliminations) == step:
            step = replace(step, eliminations=shown.pop().eliminations + step.eliminations)
        shown.append(step)
    return shown


def paragraph(step: Step, notation: str) -> list[str]:
    """The proof, and indented below it whatever else there is to say."""
    account = describe(step, notation)
    return [account.proof, *(f"  {line}" for line in (account.reason, *account.lines) if line)]
