"""`Step`: a deduction as users get it, which can print and draw itself."""

from collections.abc import Iterable

from fastchain.proofs import step as proofs
from fastchain.render.json_records import step_record
from fastchain.render.names import title_of
from fastchain.render.regions import region
from fastchain.render.step_text import describe, step_text


class Step(proofs.Step):
    """A deduction with its proof. `position` is the position as its round began."""

    @property
    def title(self) -> str:
        """The technique's name as players write it, such as "X-Wing"."""
        return title_of(self.technique)

    @property
    def region(self) -> list[str]:
        """The houses to look at, such as ["row 2", "row 7"]."""
        return region(self, describe(self))

    def __str__(self) -> str:
        """Write a loop, whip or braid in its notation, and any other step with its technique."""
        return step_text(self)

    def to_dict(self, notation: str = "nice-loop") -> dict:
        """Return the step as `fastchain find --json` writes it."""
        return step_record(self, notation)

    def to_svg(self, notation: str = "nice-loop") -> str:
        """Draw the step on its pencil-mark grid."""
        from fastchain.render.pictures import sheet  # most programs never draw

        return sheet(self.position, [self], notation)

    def _repr_svg_(self) -> str:
        return self.to_svg()


def public_steps(steps: Iterable[proofs.Step]) -> list[Step]:
    """Return some steps, and the steps inside them, as the class that users know."""
    return list(map(_public, steps))


def _public(step: proofs.Step) -> Step:
    public = object.__new__(Step)  # the constructor of a frozen class takes several times as long
    vars(public).update(vars(step))
    if step.inner:
        vars(public)["inner"] = tuple(tuple(map(_public, steps)) for steps in step.inner)
    return public
