"""Runs the programs that defined the ratings, from a folder of PEERS that is not in the project.

Each takes that folder, some puzzles and a folder to work in. It returns its CPU seconds and each
puzzle's rating; from the Explainers, its ER, EP and ED.
"""

import re
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing import timed

Rated = tuple[float, list]


def _listed(puzzles: list[str], folder: Path) -> tuple[Path, Path]:
    source, target = folder / "peer.txt", folder / "peer_rat.txt"
    source.write_text("".join(f"{puzzle}\n" for puzzle in puzzles))
    target.unlink(missing_ok=True)
    return source, target


class Skfr(NamedTuple):
    file: str = "skfr"

    def __call__(self, peers: Path, puzzles: list[str], folder: Path) -> Rated:
        source, target = _listed(puzzles, folder)
        seconds = timed(peers / self.file, f"-i{source.stem}", cwd=folder).cpu
        return seconds, list(map(float, re.findall(r"ED=([\d.]+)", target.read_text())))


class Skmpp2(NamedTuple):
    file: str = "skmpp2"

    def __call__(self, peers: Path, puzzles: list[str], folder: Path) -> Rated:
        source, _ = _listed(puzzles, folder)
        seconds = timed(peers / self.file, "-c110", f"-i{source.name}", "-opeer", cwd=folder).cpu
        rows = (folder / "peer_file1.txt").read_text().split()
        return seconds, [float(row.split(";")[1]) for row in rows]


class Forge(NamedTuple):
    """The rater of Sukaku Forge, which follows Sudoku Explainer 1.2.1 with corrections."""

    file: str = "sukaku-forge-rate"

    def __call__(self, peers: Path, puzzles: list[str], folder: Path) -> Rated:
        source, target = _listed(puzzles, folder)
        with open(source) as stdin, open(target, "w") as stdout:
            seconds = timed(peers / self.file, "--allow-uniqueness", stdin=stdin, stdout=stdout).cpu
        return seconds, [float(row.split("/")[0]) for row in target.read_text().split()]


class Serate(NamedTuple):
    """Sudoku Explainer or SukakuExplainer, as a jar or a folder of classes."""

    file: str

    def __call__(self, peers: Path, puzzles: list[str], folder: Path) -> Rated:
        source, target = _listed(puzzles, folder)
        words = ("diuf.sudoku.test.serate", f"--input={source}", f"--output={target}")
        seconds = timed("java", "-cp", peers / self.file, *words).cpu
        return seconds, [tuple(map(float, row.split("/"))) for row in target.read_text().split()]


class Shc(NamedTuple):
    rating: str
    file: str = "SHC.jar"

    def __call__(self, peers: Path, puzzles: list[str], folder: Path) -> Rated:
        source, target = _listed(puzzles, folder)
        words = (self.rating, "-input", source, "-output", target)
        longest = ("-max-length", 20) if self.rating != "TE-depth" else ()
        seconds = timed("java", "-jar", peers / self.file, *words, *longest, cwd=folder).cpu
        return seconds, [int(line) for line in target.read_text().splitlines() if "*" not in line]


class SudoRules(NamedTuple):
    """It runs in `clips`, with its own configuration but for the folder and the choice of rules."""

    rules: str
    file: str = "CSP-Rules-V2.1"

    def __call__(self, peers: Path, puzzles: list[str], folder: Path) -> Rated:
        text = (peers / self.file / "SudoRules-V20.1-config.clp").read_text()
        text = re.sub(r'(\?\*CSP-Rules\* = )"[^"]*"', lambda old: f'{old[1]}"{peers}/"', text)
        text = re.sub(r"(?m)^\s*\(bind .*", "", text)
        text = re.sub(r"(?m)^(?=\(redefine-internal)", f"(bind ?*{self.rules}* TRUE)\n", text)
        commands = [text, *(f'(solve "{puzzle}")' for puzzle in puzzles), "(exit)\n"]
        (folder / "peer.clp").write_text("\n".join(commands))
        with open(folder / "paths.txt", "wb") as output:
            seconds = timed("clips", "-f", folder / "peer.clp", stdout=output).cpu
        paths = re.split(r"PUZZLE \d+ IS SOLVED", (folder / "paths.txt").read_text())[:-1]
        lengths = (re.findall(r"(?m)^(?:g-)?(?:whip|braid)\[(\d+)\]:", path) for path in paths)
        return seconds, [max(map(int, each), default=0) for each in lengths]


Program = Skfr | Skmpp2 | Forge | Serate | Shc | SudoRules
