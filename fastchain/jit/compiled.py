"""A compiled module, and the bytes as which it is stored in the cache and in a wheel."""

import hashlib
import io
import pickle
from typing import Any, NamedTuple

import numpy as np

_PROTOCOL = 5  # which every supported Python reads
_SEAL = hashlib.sha256().digest_size


class Signature(NamedTuple):
    """The dtypes of an entry's arguments, and whether the entry returns a result."""

    arguments: tuple[np.dtype, ...]
    returns: bool


class Compiled(NamedTuple):
    """A module's object file, and the signatures of its entries by name.

    No field that its kernels name ends more than `reach` bytes into its record.
    For a user's file, `inputs` lists the files that it imported or read, with their digests.
    """

    machine_code: bytes
    signatures: dict[str, Signature]
    reach: int
    inputs: tuple[tuple[str, bytes], ...] = ()


class _Pickler(pickle.Pickler):
    """Writes a dtype as a call of `np.dtype`, since numpy's own form may change with a release."""

    def reducer_override(self, value: Any) -> Any:
        if not isinstance(value, np.dtype):
            return NotImplemented
        if not value.fields:
            return np.dtype, (value.subdtype or value.str,)
        formats, offsets = zip(*value.fields.values(), strict=True)
        parts = {"names": list(value.fields), "formats": formats, "offsets": offsets}
        return np.dtype, (parts | {"itemsize": value.itemsize},)


def pickled(value: object) -> bytes:
    """Return a value as a pickle that any platform reads, with any release of numpy."""
    content = io.BytesIO()
    _Pickler(content, _PROTOCOL).dump(value)
    return content.getvalue()


def sealed(value: object) -> bytes:
    """Return a value's pickle, behind a digest that reveals damage."""
    content = pickled(value)
    return hashlib.sha256(content).digest() + content


def unsealed(stored: bytes) -> Any:
    """Return the value that `sealed` was given, or None if the bytes are damaged."""
    is_whole = hashlib.sha256(stored[_SEAL:]).digest() == stored[:_SEAL]
    return pickle.loads(stored[_SEAL:]) if is_whole else None
