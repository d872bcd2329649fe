"""`fastchain explain`: the solve path of one puzzle, step by step."""

import argparse

from fastchain.cli import one_position, options


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_ladder(parser)
    options.add_output(
        parser,
        json="JSON instead of text",
        html="one self-contained page that draws each step, with keys to move along the path",
    )
    one_position.add_notation(parser)
    one_position.add_position(parser, "PUZZLE")


def run(arguments: argparse.Namespace) -> int:
    from fastchain.report.explain import solve_path
    from fastchain.report.path_json import path_json
    from fastchain.report.paths import path_text

    a = arguments
    path = solve_path(one_position.read(a), options.ladder(a))
    if a.html:
        from fastchain.report.pages import path_page

        text = path_page(path, a.notation)
    else:
        text = path_json(path, a.notation) if a.json else path_text(path, a.notation)
    options.write_output(a, text)
    return 0
