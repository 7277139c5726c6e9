"""The moves and the search of the GPU's self-play, built for the CPU, against python-chess."""

import random
import subprocess
import unittest
from pathlib import Path

import chess

ROOT = Path(__file__).parents[2]
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -"


def setUpModule() -> None:
    subprocess.run(["make", "--silent", "-C", ROOT / "gpu", "probe"], check=True)


def probe(boards: list[chess.Board]) -> list[list[int]]:
    text = "".join(f"{board.epd()}\n" for board in boards)
    answers = subprocess.check_output([ROOT / "target" / "gpu" / "probe"], input=text, text=True)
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
    def test_it_knows_the_moves(self) -> None:
        boards = [chess.Board("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -"), *random_boards(24)]
        counts = [count for count, _ in probe(boards)]
        self.assertEqual(counts, [perft(board, 3) for board in boards])

    def test_its_search_finds_a_mate_and_a_stalemate(self) -> None:
        fens = ["r1b2k1r/ppp1bppp/8/1B1Q4/5q2/2P5/PPP2PPP/R3R1K1 w", "7k/5Q2/8/8/8/8/P7/K7 b"]
        scores = [score for _, score in probe([chess.Board(fen) for fen in fens])]
        self.assertEqual(scores, [30_000 - 3, 0])
