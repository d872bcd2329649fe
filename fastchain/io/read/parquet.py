"""Reads Parquet, a batch at a time."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from fastchain.io.blocks import BLOCK_ROWS, Source
from fastchain.io.read.arrow_files import own_metadata, plain_errors, refuse_joined, source_of
from fastchain.system.arrow import arrow, plain_type


def read_parquet(raw: Any, name: str, column: str | None) -> Source:
    refuse_joined(raw, b"PAR1")
    with plain_errors("Parquet"):
        file = arrow("parquet").ParquetFile(raw, buffer_size=1 << 20, pre_buffer=False)
        batches = partial(file.iter_batches, BLOCK_ROWS, use_threads=False)
        return source_of(
            "Parquet", file.schema_arrow, batches, file.metadata.num_rows, name, column
        )


def _partition_types(files: list[str]) -> dict[str, Any]:
    """Return a type for each `name=value` in some paths. `007` stays text, to keep its zeros."""
    pa, types = arrow(), {}
    for key, value in re.findall(r"(?m)(?:^|(?<=/))([^/=\n]+)=([^/\n]*)(?=/)", "\n".join(files)):
        if not re.fullmatch(r"0|-?[1-9]\d{0,8}|__HIVE_DEFAULT_PARTITION__", value):
            types[unquote(key)] = pa.string()
        types.setdefault(unquote(key), pa.int32())
    return types


def read_data_set(
    folder: str, files: list[str], is_split: bool, column: str | None
) -> Source | None:
    """Read some files of a folder as one table, with a column for each `name=value` in their paths.

    Return None if one is damaged, or if they differ in their columns and are not partitions.
    """
    pa, sets = arrow(), arrow("dataset")
    paths = [Path(folder, file).as_posix() for file in files]
    try:
        schemas = [arrow("parquet").read_schema(path) for path in paths]
    except (pa.ArrowException, OSError):
        return None  # the caller then reads the files one by one, and names the damaged one
    if not is_split and any(schema != schemas[0] for schema in schemas):
        return None
    with plain_errors("Parquet"):
        own = pa.unify_schemas(schemas, promote_options="permissive")
        stored = {field.name: plain_type(field.type) for field in own}
        keys = pa.schema(
            {key: stored.get(key, kind) for key, kind in _partition_types(files).items()}
        )
        schema = pa.schema([*own, *(key for key in keys if key.name not in stored)], own.metadata)
        partitions, base = sets.partitioning(keys, flavor="hive"), Path(folder).as_posix()
        whole = sets.dataset(paths, schema, partitioning=partitions, partition_base_dir=base)
        options = {"batch_size": BLOCK_ROWS, "use_threads": False, "batch_readahead": 1}

        def batches() -> Iterator[Any]:
            return (b for part in whole.get_fragments() for b in part.to_batches(schema, **options))

        source = source_of("Parquet", schema, batches, whole.count_rows(), folder, column)
        return replace(source, metadata=own_metadata(*schemas))
