"""JSON-RPC 2.0 with one message a line. It knows nothing of the methods that it carries."""

import json
import math
from collections.abc import Callable, Iterator
from types import NoneType
from typing import Any, BinaryIO, NoReturn

from fastchain.errors import FastchainError

MOST_BYTES = 64 << 20  # of one line
_NOT_JSON, _NOT_A_REQUEST, _NO_METHOD, _BAD_PARAMS, _FAILED = -32700, -32600, -32601, -32602, -32603

Method = Callable[[dict[str, Any]], Any]  # takes the `params`, and returns the `result`
# Only ASCII is written, so no client takes a character inside a string for the end of a line.
_encode = json.JSONEncoder(allow_nan=False, check_circular=False).encode


def _error(identifier: Any, code: int, message: str) -> str:
    return _encode(
        {"jsonrpc": "2.0", "id": identifier, "error": {"code": code, "message": message}}
    )


def _is_identifier(value: Any) -> bool:
    return math.isfinite(value) if type(value) is float else type(value) in (str, int, NoneType)


def _outcome(request: dict[str, Any], find: Callable[[str], Method]) -> str:
    identifier, params = request.get("id"), request.get("params") or {}
    try:
        method = find(request["method"])
    except FastchainError as error:
        return _error(identifier, _NO_METHOD, str(error))
    if not isinstance(params, dict):
        return _error(identifier, _BAD_PARAMS, "params must be an object of arguments by name")
    try:
        return _encode({"jsonrpc": "2.0", "id": identifier, "result": method(params)})
    except FastchainError as error:
        return _error(identifier, _BAD_PARAMS, str(error))
    except (TypeError, ValueError, AttributeError, OverflowError) as error:
        return _error(
            identifier, _BAD_PARAMS, f"an argument is missing or of a wrong type: {error}"
        )
    except Exception as error:
        return _error(identifier, _FAILED, f"{type(error).__name__}: {error}")


def _answer(request: Any, find: Callable[[str], Method]) -> str | None:
    """Return the reply to one request. A notification, which has no `id`, gets none."""
    if not isinstance(request, dict) or not _is_identifier(request.get("id")):
        return _error(None, _NOT_A_REQUEST, "a request is an object, with a string or number as id")
    if request.get("jsonrpc") != "2.0" or not isinstance(request.get("method"), str):
        return _error(
            request.get("id"), _NOT_A_REQUEST, 'a request has "jsonrpc": "2.0" and a method'
        )
    reply = _outcome(request, find)
    return reply if "id" in request else None


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not JSON")


_decode = json.JSONDecoder(parse_constant=_refuse).decode


def _reply(line: bytes, find: Callable[[str], Method]) -> str | None:
    try:
        message = _decode(line.decode().removeprefix("\N{BYTE ORDER MARK}"))
    except (ValueError, RecursionError) as error:
        return _error(None, _NOT_JSON, f"the line is not JSON in UTF-8: {error}")
    if not isinstance(message, list) or not message:
        return _answer(message, find)
    batch = ", ".join(filter(None, (_answer(request, find) for request in message)))
    return f"[{batch}]" if batch else None


def replies(requests: BinaryIO, find: Callable[[str], Method]) -> Iterator[bytes]:
    """Yield the line that answers each line of a stream, before the next is read.

    `find` returns the method of a name, or raises FastchainError.
    """
    while line := requests.readline(MOST_BYTES + 1):
        if len(line) > MOST_BYTES and not line.endswith(b"\n"):
            refusal = _error(None, _NOT_A_REQUEST, f"the line has over {MOST_BYTES >> 20} MiB")
            yield f"{refusal}\n".encode()
            while line and not line.endswith(b"\n"):
                line = requests.readline(MOST_BYTES)
        elif not line.isspace() and (reply := _reply(line, find)):
            yield f"{reply}\n".encode()
