"""`fastchain explain`: the solve path of one puzzle, step by step."""

import argparse

from fastchain.cli import one_position, options


def configure(parser: argparse.ArgumentParser) -> None:
    one_position.add_position(parser, "PUZZLE")
    one_position.add_notation(parser)
    options.add_output(
        parser,
        json="JSON instead of text",
        html="one self-contained page that draws each step, with keys to move along the path",
    )
    options.add_ladder(parser)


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
