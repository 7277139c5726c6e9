"""What `.ci/platforms` asks of a build for another platform, which it runs under an emulator."""

import itertools
import json
import os
import pty
import re
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from test_games import BINARY, PATIENCE_SECONDS

NATIVE = os.environ["TENSION_NATIVE"]
#: What makes an absolute path of this machine one of the other platform's, such as `Z:`.
DRIVE = os.environ["TENSION_DRIVE"]
MATCH = ["match", "tension", "threats", "--nodes", "200", "--json"]


def foreign(path: Path) -> str:
    return DRIVE + str(path).replace("/", "\\") if DRIVE else str(path)


def games(path: Path) -> list[str]:
    """The moves and scores of each game without their times, in a fixed order."""
    sections = path.read_text().split("\n\n") if path.exists() else []
    moves = (section for section in sections if section and not section.startswith("["))
    return sorted(" ".join(re.sub(r"[\d.]+s\b", "", text).split()) for text in moves)


def counted_games(path: Path) -> int:
    """Games end out of order, and a result stops at the first pair that is not complete."""
    rounds = set(re.findall(r'\[Round "(.*)"\]', path.read_text()))
    return 2 * next(n for n in itertools.count() if not {f"{n + 1}.1", f"{n + 1}.2"} <= rounds)


class Platform(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" my games é")))

    def test_bench_has_the_native_node_count(self) -> None:
        ours, native = (subprocess.check_output([it, "bench"]).split() for it in (BINARY, NATIVE))
        self.assertEqual(ours[-4:-2], [native[-4], b"nodes"])

    def test_a_resumed_match_in_a_path_with_spaces_has_the_native_games(self) -> None:
        ours, native = self.folder / "a match.pgn", self.folder / "native.pgn"
        subprocess.check_output([NATIVE, *MATCH, "--games", "4", "--pgn", native])
        for more in (["--games", "2"], ["--games", "4", "--resume"]):
            subprocess.check_output([BINARY, *MATCH, *more, "--pgn", foreign(ours)])
        self.assertEqual(len(games(ours)), 4)
        self.assertEqual(games(ours), games(native))

    def test_ctrl_c_in_a_terminal_ends_a_match_with_its_result(self) -> None:
        pgn, result = self.folder / "games.pgn", self.folder / "result.json"
        arguments = [BINARY, *MATCH, "--games", "100000", "--pgn", foreign(pgn)]
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        with result.open("w") as output:
            command = ["setsid", "--ctty", *arguments]
            match = subprocess.Popen(command, stdin=terminal, stdout=output, stderr=output)
        self.addCleanup(match.kill)
        while not pgn.exists() or counted_games(pgn) < 4:
            self.assertIsNone(match.poll(), result.read_text())
            time.sleep(0.1)
        os.write(keyboard, b"\x03")
        self.assertNotEqual(match.wait(PATIENCE_SECONDS), 0)
        (summary,) = (line for line in result.read_text().splitlines() if line.startswith("{"))
        self.assertEqual(json.loads(summary)["games"], counted_games(pgn))
