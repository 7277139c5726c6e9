"""The engine's reading of Syzygy tables, against python-chess's."""

import os
import random
import unittest
from pathlib import Path

import chess
import chess.syzygy
from chess.engine import Limit, SimpleEngine

from endings import random_ending

BINARY = os.environ["TENSION_BINARY"]
TABLES = Path(os.environ.get("TENSION_REFERENCE", "")) / "data" / "syzygy"


@unittest.skipUnless(TABLES.is_dir(), "needs TENSION_REFERENCE")
class Tables(unittest.TestCase):
    def setUp(self) -> None:
        self.engine = self.enterContext(SimpleEngine.popen_uci(BINARY, timeout=60))
        self.engine.configure({"SyzygyPath": str(TABLES)})
        self.tables = self.enterContext(chess.syzygy.open_tablebase(str(TABLES)))
        self.names = sorted(path.stem for path in TABLES.glob("*.rtbw"))

    def test_every_move_gets_its_true_result(self) -> None:
        chance = random.Random(1)
        for name in self.names * 4:
            board = random_ending(name, chance)
            for line in self.engine.analyse(board, Limit(depth=1), multipv=100):
                score = line["score"].relative.score(mate_score=30_000)
                board.push(line["pv"][0])
                result = -int(self.tables.probe_wdl(board) / 2)
                self.assertEqual((score > 0) - (score < 0), result, board.fen())
                board.pop()

    def test_a_win_is_converted_with_almost_no_search(self) -> None:
        chance = random.Random(2)
        for name in ["KBNvK", "KQvKR", "KBBvK", "KRvKP"]:
            while self.tables.probe_wdl(board := random_ending(name, chance)) != 2:
                pass
            winner = board.turn
            while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
                nodes = 1 if board.turn == winner else 2000
                board.push(self.engine.play(board, Limit(nodes=nodes)).move or chess.Move.null())
            self.assertTrue(board.is_checkmate() and board.turn != winner, board.root().fen())
