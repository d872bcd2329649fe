"""What `fastchain grade` or `solve` was asked to do."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from fastchain.api.selection import Excluded
from fastchain.engine.filters import FilterOptions
from fastchain.engine.sameness import check_same
from fastchain.errors import FastchainError
from fastchain.finders.catalogue import Names
from fastchain.io.read.inputs import STDIN, Input
from fastchain.io.resume import COLUMNS, INPUT, LADDER, LOGS, MARKS, fingerprint, log_fingerprint
from fastchain.io.write.formats import OutputFormat, check_extension, is_gzip, side_format
from fastchain.io.write.sinks import BESIDE, check_outside, is_stream, same_file
from fastchain.scales.scale import Driven
from fastchain.scales.searches.table import ExtraColumn

_SHAPING = (
    "column",
    "encoding",
    "counts",
    "solution",
    "canonical",
    "unique",
    "limit",
    "mislabelled",
)


@dataclass(frozen=True)
class GradeRequest:
    """The options of `fastchain grade` or `solve`. `template` is that of `--format`."""

    inputs: Sequence[str]
    ladder: Driven
    also: Sequence[ExtraColumn] = ()
    column: str | None = None
    encoding: str | None = None
    output: str | None = None
    to: str | None = None
    template: str | None = None
    columns: Names | None = None
    paths: str | None = None
    short: bool = False
    steps: str | None = None
    exclude: Sequence[str] = ()
    counts: bool = False
    solution: bool = False
    canonical: bool = False
    unique: bool = False
    same: str = "puzzle"
    filters: FilterOptions = field(default_factory=FilterOptions)
    mislabelled: str | None = None
    limit: int | None = None
    resume: bool = False
    cluster: str | None = None
    threads: int | None = None

    @property
    def format(self) -> OutputFormat:
        return OutputFormat.of(self.output, self.to, self.template is not None)

    @property
    def targets(self) -> list[tuple[str | None, bool]]:
        """The outputs, each with whether it is packed by gzip."""
        targets = [(self.output, self.format.gzip)]
        if self.paths:
            targets.append((self.paths, is_gzip(self.paths)))
        if self.steps:
            targets.append((None if self.steps == "-" else self.steps, is_gzip(self.steps)))
        return targets

    def check(self) -> None:
        """Refuse what cannot be done, or would destroy a file that the run needs."""
        if self.resume and any(path is None or is_stream(path) for path, _ in self.targets):
            raise FastchainError("--resume needs output to files: give -o FILE")
        if self.short and not self.paths:
            raise FastchainError("--short needs --paths FILE; for just the count, use --also steps")
        if self.steps == "-" and self.output is None:
            raise FastchainError("the steps and the grades cannot share standard output: give -o")
        self.format.check_target(self.output)
        check_same(self.same)
        if self.columns is not None and self.template is not None:
            raise FastchainError("give either --columns or --format")
        if self.limit is not None and self.limit < 0:
            raise FastchainError(f"--limit must be 0 or more, not {self.limit}")
        if STDIN in self.inputs and STDIN in self.exclude:
            raise FastchainError("standard input can be read only once")
        read = [*self.inputs, *self.exclude]
        used: list[str | int] = [0 if given == STDIN else given for given in read]
        for path, _ in self.targets:
            if path is None or is_stream(path):
                continue
            if not os.path.basename(path):
                raise FastchainError(f"'{path}' is not the name of a file")
            for name in (path, *(path + added for added in BESIDE)):
                if any(same_file(other, name) for other in used):
                    raise FastchainError(f"{name} would be overwritten, but this run needs it")
            check_outside(path, read)
            used.append(path)
        check_extension(self.paths, (".jsonl", ".ndjson", ".json"), "--paths writes JSON Lines")
        if self.steps:
            side_format(self.steps, "--steps")

    def decisive(
        self, inputs: Sequence[Input], columns: list[str], excluded: Excluded | None
    ) -> dict[str, Any]:
        """Return all that the output depends on. Threads and clusters may change on resuming.

        An option that is not given must be None here, as it is to a record from before it existed.
        """
        named = "file" in columns or self.paths or self.steps
        flags = {name: getattr(self, name) for name in _SHAPING} | {**self.filters}
        flags |= {"format": self.template, "paths": self.paths, "steps": self.steps}
        flags["same"] = None if self.same == "puzzle" else self.same
        flags["short"] = self.short or None
        flags["exclude"] = excluded and excluded.digest
        flags["also"] = [scale.identity() for scale in self.also] or None
        return {
            LADDER: self.ladder.identity(),
            **{f"--{name.replace('_', '-')}": value for name, value in flags.items()},
            "the output format": [self.format.kind or "csv", self.format.gzip],
            INPUT: [[given.name if named else "", fingerprint(given)] for given in inputs],
            LOGS: [*filter(None, map(log_fingerprint, inputs))] or None,
            MARKS: excluded and excluded.marks_digest,
            COLUMNS: columns,
        }
