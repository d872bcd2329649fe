"""What the name of an output says about its format."""

from collections.abc import Collection
from pathlib import Path

from fastchain.errors import FastchainError

KINDS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
    ".pq": "parquet",
}
# Extensions that promise a format. A name with any other gets a command's usual output.
_TEXTS = (*KINDS, ".json", ".xml", ".html", ".htm", ".svg", ".yaml", ".yml", ".toml", ".sql")
_BINARIES = (
    *".parquet .pq .arrow .feather .npy .npz .pkl .h5 .db .sqlite .xlsx .xls .ods .docx".split(),
    *".pdf .png .jpg .jpeg .gif .zip .tar .tgz .bz2 .xz .zst .7z".split(),
)
ANY_TEXT = [suffix for suffix in _TEXTS if suffix not in _BINARIES]  # what a template may make


def is_gzip(path: str | None) -> bool:
    return (path or "").lower().endswith(".gz")


def extension(path: str | None) -> str:
    """That of an output's name, in lower case and without `.gz`."""
    return Path((path or "").lower().removesuffix(".gz")).suffix


def check_extension(path: str | None, fitting: Collection[str], advice: str) -> None:
    """Refuse a name that promises another format than those with the `fitting` extensions."""
    if (suffix := extension(path)) in (*_TEXTS, *_BINARIES) and suffix not in fitting:
        raise FastchainError(f"cannot write {suffix} to {path}; {advice}")
