"""Which writer an output's name and options call for."""

from dataclasses import dataclass
from pathlib import Path

from fastchain.errors import FastchainError
from fastchain.formats.write.table import ResultTable
from fastchain.formats.write.writers import Delimited, JsonLines, Template, Writer

_SEPARATORS = {"csv": ",", "tsv": "\t"}
_KINDS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
    ".pq": "parquet",
}
_NOT_WRITTEN = (".json", ".xlsx", ".xls", ".ods", ".xml", ".zip", ".bz2", ".xz", ".zst")


@dataclass(frozen=True)
class OutputFormat:
    """`kind` is None where neither the name nor --to gives one."""

    kind: str | None
    gzip: bool

    @classmethod
    def of(cls, path: str | None, to: str | None) -> "OutputFormat":
        name = (path or "").lower()
        gzip = name.endswith(".gz") or (to or "").endswith(".gz")
        suffix = Path(name.removesuffix(".gz")).suffix
        kind = to.removesuffix(".gz") if to else _KINDS.get(suffix)
        if not kind and suffix in _NOT_WRITTEN:
            raise FastchainError(
                f"cannot write {suffix}; name the file .csv, .tsv, .jsonl or .parquet, or use --to"
            )
        if kind == "parquet" and gzip:
            raise FastchainError("Parquet is compressed already; leave out .gz")
        return cls(kind, gzip)


def make_writer(table: ResultTable, kind: str | None, template: str | None) -> Writer:
    if template is not None:
        if kind not in (None, *_SEPARATORS):
            raise FastchainError(f"--format writes lines of text, not {kind}")
        return Template(table, template, _SEPARATORS.get(kind or ""))
    if kind == "parquet":
        from fastchain.formats.write.parquet import ParquetWriter

        return ParquetWriter(table)
    return JsonLines(table) if kind == "jsonl" else Delimited(table, _SEPARATORS[kind or "csv"])
