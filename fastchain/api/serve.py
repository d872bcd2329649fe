"""`serve`: the public functions, for a program in any language, over standard input and output."""

import inspect
import json
import sys
import time
import typing
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from functools import cache, lru_cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

from fastchain.api.grade import Grader, grade
from fastchain.errors import FastchainError, unknown
from fastchain.io.json_rpc import Method, replies
from fastchain.io.read.streams import standard_input
from fastchain.io.write.sinks import Sink
from fastchain.scales.bands import load_bands
from fastchain.scales.lookup import load
from fastchain.scales.registry import BUILT_IN
from fastchain.scales.searches.table import MEASURES
from fastchain.system.resources import thread_count

_PATIENCE = 60  # seconds for a search that is given no timeout, and might otherwise never reply
_SHAPING = ("counts", "solution", "notation")  # as in the commands, these only shape a result
_NO_FILES = "a request cannot name a file, so give that to fastchain serve at the start"


@cache
def methods() -> dict[str, Callable[..., Any]]:
    """Return the public functions, but for those that read or write files."""
    package = import_module("fastchain")
    public = (getattr(package, name) for name in package.__all__)
    return {f.__name__: f for f in public if inspect.isfunction(f) and "uses_files" not in vars(f)}


@cache
def parameters_of(function: Callable[..., Any]) -> list[str]:
    """Return the names of a function's arguments, and those that its `**options` stand for."""
    names = list(inspect.signature(function).parameters)
    if names[-1:] == ["options"]:
        names[-1:] = typing.get_args(function.__annotations__["options"])[0].__annotations__
    return names


def _as_json(result: Any, shaping: dict[str, Any]) -> Any:
    for name in ("to_rows", "to_dict", "tolist"):
        if hasattr(result, name):
            return getattr(result, name)(**shaping)
    if shaping:
        raise FastchainError(f"this method takes no {', '.join(shaping)}")
    return result


def _chosen(kind: str, name: Any, known: Mapping[str, Any]) -> Any:
    if not isinstance(name, str) or name not in known:
        raise FastchainError(f"{unknown(kind, str(name), known)}; {_NO_FILES}")
    return known[name]


class Server:
    """Calls the public functions with the arguments of requests, none of which may name a file.

    The last of the `ladders` and of the `bands` is the default. A request names any of them.
    """

    def __init__(self, ladders: Sequence[str], bands: Sequence[str], threads: int | None) -> None:
        own = [load(source) for source in ladders]
        self._ladders = {scale.name: scale for scale in own} | {name: name for name in BUILT_IN}
        self._bands = {Path(file).stem: load_bands(file) for file in bands}
        if len(self._bands) < len({*bands}) or len({s.name for s in own}) < len({*ladders}):
            raise FastchainError("two of the ladders, or of the files of bands, have one name")
        self._defaults: dict[str, Any] = {"threads": thread_count(threads)}
        if own:
            self._defaults["ladder"] = own[-1]
        if bands:
            self._defaults["bands"] = self._bands[Path(bands[-1]).stem]
        # To make a `Grader` takes four times as long as to grade a puzzle.
        self._grader = lru_cache(64)(self._new_grader)
        self._grader("{}")

    def _without_files(self, name: str, value: Any) -> Any:
        """Return an argument in a form that no function can take for the name of a file."""
        if name == "ladder":
            return _chosen("ladder", value, self._ladders)
        if name == "also" and value is not None:
            words = (value if isinstance(value, str) else ",".join(value)).split(",")
            known = self._ladders | {measure: measure for measure in MEASURES}
            return [_chosen("ladder", word.strip(), known) for word in words if word.strip()]
        if name == "bands" and isinstance(value, str):
            return _chosen("bands", value, self._bands)
        return [value] if name == "near" and isinstance(value, str) else value

    def _arguments(self, function: Callable[..., Any], params: dict[str, Any]) -> dict[str, Any]:
        taken = parameters_of(function)
        arguments = {name: value for name, value in self._defaults.items() if name in taken}
        for name, value in params.items():
            if name not in taken:
                raise FastchainError(unknown("argument", name, taken))
            if value is not None or name != "ladder":
                arguments[name] = self._without_files(name, value)
        return arguments

    def _new_grader(self, options: str) -> Grader:
        return Grader(**self._arguments(grade, json.loads(options)))

    def _result(self, function: Callable[..., Any], params: dict[str, Any]) -> Any:
        if function is grade:
            given = {name: params.pop(name, None) for name in ("puzzles", "candidates")}
            return self._grader(json.dumps(params) if params else "{}").grade(**given)
        arguments, started = self._arguments(function, params), time.monotonic()
        if "timeout" not in parameters_of(function) or arguments.get("timeout") is not None:
            return function(**arguments)
        result = function(**arguments | {"timeout": _PATIENCE})
        if time.monotonic() - started > _PATIENCE:
            raise FastchainError(f"it did not finish in {_PATIENCE} s; give a timeout of your own")
        return result

    def _call(self, function: Callable[..., Any], params: dict[str, Any]) -> Any:
        shaping = {name: params.pop(name) for name in _SHAPING if name in params}
        return _as_json(self._result(function, params), shaping)

    def method(self, name: str) -> Method:
        if not (function := methods().get(name)):
            raise FastchainError(f"unknown method '{name}'; there are {', '.join(methods())}")
        return partial(self._call, function)


def serve(ladder: list[str] | None, bands: list[str] | None, threads: int | None) -> None:
    """Answer the requests on standard input until it ends."""
    sink = Sink(None, False)
    with redirect_stdout(sys.stderr), standard_input() as requests:  # a user's finder may print
        for reply in replies(requests, Server(ladder or (), bands or (), threads).method):
            sink.write(reply)
