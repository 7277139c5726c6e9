"""python-chess walks the trees that `tension mate` prints."""

import io
import subprocess
import unittest

import chess
import chess.pgn

from test_games import BINARY

PROBLEMS = """\
kbK5/pp6/1P6/8/8/8/8/R7 w - - dm 2;
8/8/8/8/3K4/8/R7/4k3 w - - dm 6;
8/7k/5K2/8/8/8/8/6R1 b - - dm -2;
rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ - dm 7; id "a {b} \\"c\\"";
"""


class Mate(unittest.TestCase):
    def check(self, node: chess.pgn.GameNode, attacker: chess.Color, shown: set[str]) -> None:
        board = node.board()
        moves = [child.move for child in node.variations]
        if node.comments == ["transposes"]:
            self.assertIn(board.epd(), shown)
        elif board.turn == attacker:
            self.assertEqual(len(moves), 1)
        else:
            self.assertCountEqual(moves, board.legal_moves)
            self.assertTrue(moves or board.is_checkmate())
        for child in node.variations:
            self.check(child, attacker, shown)
        shown.add(board.epd())

    def test_every_defence_is_mated(self) -> None:
        text = subprocess.check_output([BINARY, "mate", "-", "--pgn"], input=PROBLEMS, text=True)
        games = io.StringIO(text)
        for _ in PROBLEMS.splitlines():
            game = chess.pgn.read_game(games)
            assert game is not None
            self.assertEqual(game.errors, [])
            self.check(game, game.headers["Result"] == "1-0", set())
