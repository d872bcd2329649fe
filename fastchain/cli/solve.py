"""`fastchain solve`: each puzzle's status and solution, with no grade."""

import argparse

from fastchain.cli import inputs, options, running


def configure(parser: argparse.ArgumentParser) -> None:
    running.add_output(parser, "{puzzle},{solution}")
    inputs.add_inputs(parser)
    options.add_threads(parser, cluster=True)


def run(arguments: argparse.Namespace) -> int:
    from fastchain.scales.solving.scale import SOLVING

    return running.run(arguments, SOLVING)
