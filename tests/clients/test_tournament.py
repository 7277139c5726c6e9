"""A tournament's ratings, fitted again from its PGN by another method."""

import json
import math
import subprocess
import tempfile
import unittest
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import chess.pgn

from test_games import BINARY

POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}


def ratings(path: Path, anchor: str) -> dict[str, float]:
    """Zermelo's iteration for the Bradley-Terry model, with a draw as half a win."""
    points: dict[str, float] = {}
    meetings: Counter[tuple[str, str]] = Counter()
    with path.open(encoding="utf-8") as file:
        while tags := chess.pgn.read_headers(file):
            white, black, score = tags["White"], tags["Black"], POINTS[tags["Result"]]
            points[white] = points.get(white, 0) + score
            points[black] = points.get(black, 0) + 1 - score
            meetings.update([(white, black), (black, white)])
    power = dict.fromkeys(points, 1.0)
    for _ in range(5000):
        for name in power:
            power[name] = points[name] / sum(
                meetings[name, other] / (power[name] + power[other]) for other in power
            )
    return {name: 400 * math.log10(power[name] / power[anchor]) for name in power}


class Tournament(unittest.TestCase):
    def test_ratings_agree_with_an_independent_fit(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        players = ["standard", "threats", "tension-no-field", "tension"]
        flags = ["--nodes", "400", "--games", "16", "--anchor", "2", "--option", "Hash=1"]
        command = [BINARY, "tournament", *players, *flags, "--json", "--out", str(folder)]
        ours = json.loads(subprocess.check_output(command))["budgets"][0]["ratings"]
        theirs = ratings(folder / "games-400.pgn", "threats")
        for name, rating in zip(players, ours, strict=True):
            self.assertAlmostEqual(rating["elo"], theirs[name], delta=0.1)
        texts = ElementTree.parse(folder / "elo.svg").getroot().itertext()
        self.assertLessEqual(set(players), set(texts))
