"""Steps as text, each by the account that its technique names."""

import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache

from fastchain.proofs.step import Step
from fastchain.report.accounts.account import Account
from fastchain.report.names import effect
from fastchain.report.notation import check_notation
from fastchain.scales.loading import technique_named

_LOOP, _PLAIN = "chains:loop", "account:plain"


def _account_for(step: Step) -> str:
    """Its technique's, if the step has a proof to tell. One that a user made has only a name."""
    account = step.account
    if account is None and (known := technique_named(step.technique)):
        account = known.account
    return account if account and (step.pattern.parts or step.chains or step.net) else _PLAIN


def is_loop(step: Step) -> bool:
    return _account_for(step) == _LOOP


@cache
def _teller(account: str) -> Callable[..., Account]:
    return pkgutil.resolve_name(f"fastchain.report.accounts.{account}")


def describe(step: Step, notation: str = "nice-loop") -> Account:
    """A step's account, with the effect added to its proof."""
    check_notation(notation)
    tell = _teller(_account_for(step))
    account = tell(step, notation) if step.chains else tell(step)
    if not (is_loop(step) or account.is_whole):
        account.proof = f"{account.proof} => {effect(step)}" if account.proof else effect(step)
    return account


def step_text(step: Step) -> str:
    account = describe(step)
    if is_loop(step) or account.is_whole:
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
