"""The GPU trainer, built for the CPU, against python-chess and the engine."""

import os
import random
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import chess

BINARY = os.environ["TENSION_BINARY"]
ROOT = Path(__file__).parents[2]
BUILT = ROOT / "target" / "gpu"
NET = ROOT / "src" / "eval" / "net.bin"
TABLES = Path(os.environ.get("TENSION_REFERENCE", "")) / "data" / "syzygy"
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -"
START = "start 1 1e5 16 256"


def setUpModule() -> None:
    subprocess.run(["make", "--silent", "-C", ROOT / "gpu", "cpu-learner"], check=True)


def run(command: list[str | Path], lines: list[str]) -> subprocess.CompletedProcess[str]:
    text = "".join(f"{line}\n" for line in lines)
    return subprocess.run(command, input=text, text=True, capture_output=True, check=False)


def probe(net: Path, boards: list[chess.Board]) -> list[list[int]]:
    answers = run([BUILT / "probe", net], [board.epd() for board in boards]).stdout
    return [[int(word) for word in line.split()] for line in answers.splitlines()]


def random_boards(count: int) -> list[chess.Board]:
    chance, boards = random.Random(1), []
    for number in range(count):
        board = chess.Board(KIWIPETE) if number % 2 else chess.Board()
        for _ in range(chance.randrange(3 * number + 1)):
            if moves := list(board.legal_moves):
                board.push(chance.choice(moves))
        boards.append(board)
    return boards


def perft(board: chess.Board, depth: int) -> int:
    if depth == 1:
        return board.legal_moves.count()
    leaves = 0
    for move in board.legal_moves:
        board.push(move)
        leaves += perft(board, depth - 1)
        board.pop()
    return leaves


class Gpu(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def assert_scores_agree(self, net: Path) -> None:
        boards = [it for it in random_boards(40) if len(it.piece_map()) > 7]
        questions = [f"position fen {board.epd()}\neval" for board in boards]
        answers = run([BINARY], [f"setoption name EvalFile value {net}", *questions]).stdout
        scores = re.findall(r"Before normalisation: (-?\d+)", answers)
        for board, ours, (_, score, _) in zip(boards, scores, probe(net, boards), strict=True):
            self.assertAlmostEqual(score, int(ours), delta=1.01, msg=board.fen())

    def test_it_knows_the_moves(self) -> None:
        boards = [chess.Board("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -"), *random_boards(24)]
        counts = [count for count, _, _ in probe(NET, boards)]
        self.assertEqual(counts, [perft(board, 3) for board in boards])

    def test_it_scores_as_the_engine_does(self) -> None:
        self.assert_scores_agree(NET)

    def test_its_search_finds_a_mate_and_a_stalemate(self) -> None:
        fens = ["r1b2k1r/ppp1bppp/8/1B1Q4/5q2/2P5/PPP2PPP/R3R1K1 w", "7k/5Q2/8/8/8/8/P7/K7 b"]
        scores = [score for _, _, score in probe(NET, [chess.Board(fen) for fen in fens])]
        self.assertEqual(scores, [30_000 - 3, 0])

    def test_a_net_of_each_kind_learns_and_loads_in_the_engine(self) -> None:
        steps = [START, f"net 2 {NET}", "play 1 4000"]
        for name in ["1 plain", "2 field"]:
            steps += [f"net {name}", "train 1e4 0.003 0 1e9 0.3", f"save {self.folder / name[2:]}"]
        done = run([BUILT / "main"], [*steps, f"match {NET} 5 16"])
        self.assertEqual(done.returncode, 0, done.stderr)
        errors = re.findall(r"in training (\S+) to ([^,]+)", done.stdout)
        self.assertEqual([float(new) < 0.8 * float(old) for old, new in errors], [True, True])
        self.assertRegex(done.stdout, r"-\d{3,} Elo")
        for name in ["plain", "field"]:
            self.assert_scores_agree(self.folder / name)

    @unittest.skipUnless(TABLES.is_dir(), "needs TENSION_REFERENCE")
    def test_it_reads_the_endings_that_the_engine_counts(self) -> None:
        play = ["train", "games", "--four-men", "--games", "100", "--syzygy"]
        said = run([BINARY, *play, TABLES, self.folder], []).stdout
        positions = re.findall(r"\d+ positions", said)[0]
        self.assertIn(positions, run([BUILT / "main"], [START, f"endings {self.folder}"]).stdout)

    def test_a_plan_may_be_saved_on_windows(self) -> None:
        saved = self.folder / "saved"
        done = run([BUILT / "main"], [f"\ufeff{START}\r", f"net 2 {NET}\r", f"save {saved}\r"])
        self.assertEqual((done.returncode, saved.exists()), (0, True), done.stderr)

    def test_a_bad_step_is_named_and_the_rest_go_on(self) -> None:
        cut, saved = self.folder / "cut", self.folder / "saved"
        cut.write_bytes(NET.read_bytes()[:-1])
        games = ROOT / "tests" / "samples" / "games-v3"
        steps = {
            f"net 2 {cut}": "cut off, damaged or not a Tension net",
            f"save {cut}": "exists",
            "play 10 many": "not many",
            "train 1e4 0.001 0 1e9 0.3": "too few positions",
            f"endings {games}": "not from --four-men",
            "ponder": "no step ponder",
        }
        done = run([BUILT / "main"], [START, f"net 2 {NET}", *steps, f"save {saved}"])
        errors = zip(done.stderr.splitlines(), steps.values(), strict=True)
        for number, (error, cause) in enumerate(errors, 3):
            self.assertRegex(error, f"line {number}: .*{cause}")
        self.assertEqual(done.returncode, 1)
        self.assertEqual(probe(saved, [chess.Board()]), probe(NET, [chess.Board()]))
