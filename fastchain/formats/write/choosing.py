"""Which writer an output's name and options call for."""

from dataclasses import dataclass

from fastchain.errors import FastchainError
from fastchain.formats.write.extensions import ANY_TEXT, KINDS, check_extension, extension, is_gzip
from fastchain.formats.write.sinks import is_stream
from fastchain.formats.write.table import ResultTable
from fastchain.formats.write.writers import Delimited, JsonLines, Table, Template, Writer

_SEPARATORS = {"csv": ",", "tsv": "\t"}


@dataclass(frozen=True)
class OutputFormat:
    """`kind` is None where neither the name nor --to gives one."""

    kind: str | None
    gzip: bool

    @classmethod
    def of(cls, path: str | None, to: str | None, is_template: bool) -> "OutputFormat":
        gzip = is_gzip(path) or is_gzip(to)
        kind = to.removesuffix(".gz") if to else KINDS.get(extension(path))
        if not kind:
            advice = "name the file .csv, .tsv, .jsonl or .parquet, or use --to"
            check_extension(path, ANY_TEXT if is_template else (), advice)
        if kind == "parquet" and gzip:
            raise FastchainError("Parquet is compressed already; leave out .gz")
        return cls(kind, gzip)

    def check_target(self, path: str | None) -> None:
        """None is standard output."""
        if self.kind == "parquet" and (path is None or is_stream(path)):
            raise FastchainError("Parquet needs a file: give -o FILE")


def side_format(path: str, option: str) -> OutputFormat:
    """That of a further table, which follows from its name alone."""
    check_extension(path, KINDS, f"{option} writes .csv, .tsv, .jsonl or .parquet")
    chosen = OutputFormat.of(path, None, False)
    if chosen.kind == "parquet" and is_stream(path):
        raise FastchainError(f"Parquet needs a file, and {path} is none")
    return chosen


def template_writer(table: ResultTable, kind: str | None, template: str) -> Writer:
    if kind not in (None, *_SEPARATORS):
        raise FastchainError(f"--format writes lines of text, not {kind}")
    return Template(table, template, table.possible_names, _SEPARATORS.get(kind or ""))


def make_writer(table: Table, kind: str | None) -> Writer:
    if kind == "parquet":
        from fastchain.formats.write.parquet import ParquetWriter

        return ParquetWriter(table)
    return JsonLines(table) if kind == "jsonl" else Delimited(table, _SEPARATORS[kind or "csv"])
