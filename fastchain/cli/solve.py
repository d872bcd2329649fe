"""`fastchain solve`: each puzzle's status and solution, with no grade."""

import argparse

from fastchain.cli import inputs, options, running


def configure(parser: argparse.ArgumentParser) -> None:
    inputs.add_inputs(parser)
    running.add_output(parser, "{puzzle},{solution}")
    options.add_threads(parser)
    inputs.add_cluster(parser)


def run(arguments: argparse.Namespace) -> int:
    from fastchain.scales.solving.scale import SOLVING

    return running.run(arguments, SOLVING)
