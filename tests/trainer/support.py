"""What the trainer's tests share. They run it in this process, as PyTorch starts slowly."""

import atexit
import re
import shutil
import subprocess
import tempfile
import unittest
from functools import cache
from pathlib import Path

import chess
from trainer import CHECKOUT, Refusal, commands, engine
from trainer.net import data

SAMPLES = CHECKOUT / "tests" / "samples"
GAMES = SAMPLES / "games-v3"
BUILT_IN = engine.BUILT_IN_NET
#: The net of release 404adb1, which has 256 units and no head.
NET_2 = SAMPLES / "net-2.net"
#: A shape with every kind of part.
EVERY_PART = ["--width", 384, "--head", "32,16", "--inputs", "attacks=256"]
EVERY_PART += ["--inputs", "counts", "--inputs", "kings=384"]


def start(*words):
    """The lines of a command, which runs only as far as they are read."""
    data.loaded.clear()
    arguments = commands.parser().parse_args([str(word) for word in words])
    return arguments.run(arguments)


def run(*words):
    return "\n".join(start(*words))


def figures(report):
    """The lines that hold only numbers, which are those of the epochs."""
    lines = re.findall(r"^[ \d.]+$", report, re.MULTILINE)
    return [[float(word) for word in line.split()] for line in lines]


@cache
def shared_games():
    """A folder with over 10,000 quiet positions."""
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    engine.run("train", "games", folder, "--games", 400, "--nodes", 20)
    return folder


def fen(position):
    """Of a row of `data.load`, with White as the side to move."""
    ours, theirs, pawns, knights, diagonal, straight = (it % 2**64 for it in position[:6])
    board = chess.BaseBoard.empty()
    board.occupied_co, board.occupied = [theirs, ours], ours | theirs
    board.pawns, board.knights, board.queens = pawns, knights, diagonal & straight
    board.bishops, board.rooks = diagonal & ~straight, straight & ~diagonal
    board.kings = board.occupied & ~(pawns | knights | diagonal | straight)
    return f"{board.board_fen()} w - -"


def engine_scores(net, fens):
    """In the search's own centipawns, for the side to move."""
    lines = [f"setoption name EvalFile value {net}", *(f"position fen {it}\neval" for it in fens)]
    said = subprocess.check_output([engine.binary()], input="\n".join([*lines, ""]), text=True)
    assert "error" not in said, said
    return [int(it) for it in re.findall(r"Before normalisation: (-?\d+)", said)]


class TrainerTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.out = self.folder / "my.net"

    def contents(self):
        return {it: it.read_bytes() for it in self.folder.rglob("*") if it.is_file()}

    def assert_refused(self, cause, *words):
        """The command names the cause, and changes no file."""
        before = self.contents()
        with self.assertRaisesRegex(Refusal, cause):
            run(*words)
        self.assertTrue(self.contents() == before)
