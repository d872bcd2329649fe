"""The `fastchain` program: picks a command, and turns errors into messages and exit statuses."""

import argparse
import atexit
import gc
import os
import pkgutil
import sys
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, NamedTuple, NoReturn

from fastchain.cli import commands, serate
from fastchain.cli.options import as_keywords
from fastchain.errors import FastchainError, UnsoundStepError, escaped, unknown
from fastchain.io.write.sinks import ReaderLeft
from fastchain.system.memory import is_shortage, share_heap_if_capped, shortage_message
from fastchain.system.messages import say
from fastchain.version import __version__


class Command(NamedTuple):
    """A command, whose `call` is a function of `api/`. `faults` counts its result's faulty rows."""

    summary: str
    add_arguments: Callable[[argparse.ArgumentParser], None]
    call: str
    faults: Callable[[Any], int | None] = lambda result: result


def _invalid(counts: Any) -> int:
    return counts.rows - counts.valid


COMMANDS = {
    "grade": Command("rate puzzles: one row out for each row in",
                     commands.grade, "grade_files:grade_files", attrgetter("faulty")),
    "solve": Command("solutions only, by search; checks those that a file gives",
                     commands.solve, "grade_files:solve_files", attrgetter("faulty")),
    "stats": Command("technique frequencies and the rating distribution",
                     commands.stats, "stats:stats_files", _invalid),
    "coverage": Command("what each technique adds",
                        commands.coverage, "coverage:coverage_files", _invalid),
    "explain": Command("the solve path of one puzzle, step by step",
                       commands.explain, "explain:write_path"),
    "find": Command("every step of one technique at one position",
                    commands.find, "find:write_steps"),
    "hint": Command("a player's mistakes, or else the steps to the next digit",
                    commands.hint, "hint:write_hint"),
    "plot": Command("the bilocation/bivalue plot of a position, as SVG",
                    commands.plot, "plot:write_plot"),
    "generate": Command("new puzzles, to order", commands.generate, "generate:write_puzzles"),
    "book": Command("pages to print, with an answer key", commands.book, "book:write_book"),
    "techniques": Command("the catalogue and a ladder's rungs",
                          commands.techniques, "techniques:write_techniques"),
    "serate": Command("rate with the flags and output of Sudoku Explainer or SukakuExplainer",
                      serate.add_arguments, "serate:serate"),
    "serve": Command("answer JSON-RPC on standard input and output, for an app in any language",
                     commands.serve, "serve:serve"),
    "compile": Command("compile every kernel for this processor into the cache, now",
                       commands.compile_kernels, "compile:compile_kernels"),
}  # fmt: skip
_EXIT = "Exit status: 0 all rows fine, 1 finished with faulty rows, 2 could not run."
INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(escaped(message))


def _overview() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:<12}{command.summary}" for name, command in COMMANDS.items())
    parser = _Parser(
        prog="fastchain",
        usage="fastchain COMMAND [options]",
        description=f"Grades Sudoku puzzles by solving them as people do.\n\ncommands:\n{listing}",
        epilog=f"'fastchain COMMAND --help' describes a command.\n{_EXIT}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"fastchain {__version__}")
    return parser


def _run(words: list[str]) -> int:
    if not words or words[0].startswith("-"):
        _overview().parse_args(words[:1])
        _overview().print_help(sys.stderr)
        return 2
    if words[0] not in COMMANDS:
        raise FastchainError(unknown("command", words[0], COMMANDS))
    command = COMMANDS[words[0]]
    parser = _Parser(
        prog=f"fastchain {words[0]}",
        usage="%(prog)s [options]",
        description=f"{command.summary[0].upper()}{command.summary[1:]}.",
        allow_abbrev=False,  # or a later option could change what an abbreviation means
    )
    command.add_arguments(parser)
    if words[0] == "serate":  # it reads its words as Java does
        keywords = serate.keywords(parser, words[1:])
    else:
        keywords = as_keywords(parser.parse_intermixed_args(words[1:]))
    if keywords is None:
        return 0
    result = pkgutil.resolve_name(f"fastchain.api.{command.call}")(**keywords)
    return 1 if command.faults(result) else 0


def main(words: Sequence[str] | None = None) -> int:
    # numpy's BLAS would start a busy thread for each core, and nothing here uses it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Searching for cycles less often saves 4% of a start, and a seventh of `--paths`.
    gc.set_threshold(20_000)
    # At exit Python would search every object for cycles, which is a tenth of a short run.
    atexit.register(gc.freeze)
    try:
        share_heap_if_capped()
        return _run(list(sys.argv[1:] if words is None else words))
    except ReaderLeft:
        return 0
    except KeyboardInterrupt:
        say("interrupted")
        return INTERRUPTED
    except UnsoundStepError as error:
        say(f"unsound step: {error}")
    except FastchainError as error:
        say(*error.args)
    except Exception as error:
        if is_shortage(error):
            say(shortage_message())
        elif isinstance(error, OSError):
            place = f"{error.filename}: " if error.filename else ""
            say(f"{place}{error.strerror or error}")
        else:
            raise
    return 2
