"""What the name of an output says about its format."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from fastchain.errors import FastchainError
from fastchain.io.write.sinks import is_stream

_FORMS = {f".{form}": form for form in ("json", "csv", "html", "svg", "pdf")}
_FORMS |= {".htm": "html", ".md": "markdown"}

KINDS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".arrow": "arrow",
    ".feather": "arrow",
    ".ipc": "arrow",
}
BINARY = ("parquet", "arrow")  # the kinds that are finished at the end, and so need a file
LIST_EXTENSIONS = (".txt", ".csv", ".tsv")  # those that fit one puzzle a line
# Extensions that promise a format. A name with any other gets a command's usual output.
_TEXTS = (*KINDS, ".json", ".xml", ".html", ".htm", ".svg", ".yaml", ".yml", ".toml", ".sql")
_BINARIES = (
    *".parquet .pq .arrow .feather .ipc .npy .npz .pkl .h5 .db .sqlite .xlsx .xls .ods".split(),
    *".docx .pdf .png .jpg .jpeg .gif .zip .tar .tgz .bz2 .xz .zst .7z".split(),
)
ANY_TEXT = [suffix for suffix in _TEXTS if suffix not in _BINARIES]  # what a template may make


def is_gzip(path: str | None) -> bool:
    return (path or "").lower().endswith(".gz")


def extension(path: str | None) -> str:
    """Return the extension of an output's name, in lower case and without `.gz`."""
    return Path((path or "").lower().removesuffix(".gz")).suffix


def check_extension(path: str | None, fitting: Collection[str], advice: str) -> None:
    """Refuse a name that promises another format than those with the `fitting` extensions."""
    if (suffix := extension(path)) in (*_TEXTS, *_BINARIES) and suffix not in fitting:
        raise FastchainError(f"cannot write {suffix} to {path}; {advice}")


class OutputFormat(NamedTuple):
    """The format of a table. `kind` is None where neither the name nor --to gives one."""

    kind: str | None
    gzip: bool

    @classmethod
    def of(cls, path: str | None, to: str | None, is_template: bool) -> "OutputFormat":
        gzip = is_gzip(path) or is_gzip(to)
        kind = to.removesuffix(".gz") if to else KINDS.get(extension(path))
        if not kind:
            advice = "name the file .csv, .tsv, .jsonl, .parquet or .arrow, or use --to"
            check_extension(path, ANY_TEXT if is_template else (), advice)
        if kind == "parquet" and gzip:
            raise FastchainError("Parquet is compressed already; leave out .gz")
        if kind == "arrow" and gzip:
            raise FastchainError("Arrow takes no gzip; leave out .gz, or write .parquet")
        return cls(kind, gzip)

    def check_target(self, path: str | None) -> None:
        """Refuse a binary kind for a stream, or for a path of None, which is standard output."""
        if self.kind in BINARY and (path is None or is_stream(path)):
            raise FastchainError(f"{self.kind.title()} needs a file: give -o FILE")


def side_format(path: str, option: str) -> OutputFormat:
    """Return the format that the name of a further table asks for, or raise FastchainError."""
    check_extension(path, KINDS, f"{option} writes .csv, .tsv, .jsonl, .parquet or .arrow")
    chosen = OutputFormat.of(path, None, False)
    if chosen.kind in BINARY and is_stream(path):
        raise FastchainError(f"{chosen.kind.title()} needs a file, and {path} is none")
    return chosen


def form_of(path: str | None, forms: Collection[str], usual: Collection[str] = ()) -> str:
    """Return the one of a command's `forms` that an output's name asks for, or else "text".

    Raise FastchainError if the name promises any other format but those with `usual` extensions.
    """
    written = {suffix: form for suffix, form in _FORMS.items() if form in forms}
    if extension(path) not in written:
        known = ", ".join([*(usual or [".txt"]), *written])
        check_extension(path, usual, f"this command writes {known}")
    return written.get(extension(path), "text")
