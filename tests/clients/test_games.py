"""Games over UCI, with python-chess as the client and the referee."""

import os
import unittest

import chess
from chess.engine import INFO_ALL, ConfigMapping, Limit, PlayResult, SimpleEngine

BINARY = os.environ["TENSION_BINARY"]
MAX_PLIES = 200
PATIENCE_SECONDS = 60


def is_over(board: chess.Board) -> bool:
    """Draws count once they are on the board, not a move ahead as for a claim."""
    return board.is_game_over() or board.is_repetition() or board.is_fifty_moves()


class Games(unittest.TestCase):
    def start(self, options: ConfigMapping) -> SimpleEngine:
        engine = self.enterContext(SimpleEngine.popen_uci(BINARY, timeout=PATIENCE_SECONDS))
        engine.configure(options)
        return engine

    def play(
        self, board: chess.Board, options: ConfigMapping, limit: Limit, ponder: bool = False
    ) -> None:
        """Plays two engines with these options against each other."""
        engines = [self.start(options) for _ in chess.COLORS]
        # python-chess logs an illegal line or unexpected output, and carries on.
        with self.assertNoLogs("chess.engine", "WARNING"):
            while not is_over(board) and board.ply() < MAX_PLIES:
                result = engines[board.turn].play(board, limit, info=INFO_ALL, ponder=ponder)
                self.check(board, result, limit)
                board.push(result.info["pv"][0])
        for engine in engines:
            engine.quit()
            self.assertEqual(engine.returncode.result(PATIENCE_SECONDS), 0)

    def check(self, board: chess.Board, result: PlayResult, limit: Limit) -> None:
        line = result.info["pv"]
        context = f"{board.fen()}: {result}"
        self.assertEqual(line[0], result.move, context)
        if limit.nodes is not None:
            self.assertLessEqual(result.info["nodes"], limit.nodes, context)
        end = board.copy()
        for move in line:
            self.assertFalse(is_over(end), context)
            self.assertIn(move, end.legal_moves, context)
            end.push(move)
        if mate := result.info["score"].relative.mate():
            self.assertTrue(end.is_checkmate(), context)
            self.assertEqual(len(line), max(2 * mate - 1, -2 * mate), context)

    def test_every_ordering(self) -> None:
        orderings = self.start({}).options["Ordering"].var or []
        self.assertIn("c5", orderings)
        for ordering in orderings:
            with self.subTest(ordering):
                self.play(chess.Board(), {"Ordering": ordering}, Limit(nodes=150))

    def test_two_threads(self) -> None:
        self.play(chess.Board(), {"Threads": 2}, Limit(nodes=4000))

    def test_pondering_on_a_clock(self) -> None:
        limit = Limit(white_clock=0.4, black_clock=0.4)
        self.play(chess.Board(), {}, limit, ponder=True)

    def test_chess960(self) -> None:
        for number in (0, 333, 959):
            with self.subTest(number):
                self.play(chess.Board.from_chess960_pos(number), {}, Limit(nodes=800))

    def test_chess960_castling_in_which_the_king_stays(self) -> None:
        board = chess.Board("1r4kr/8/8/8/8/8/8/1R4KR w HBhb - 0 1", chess960=True)
        lines = self.start({}).analyse(board, Limit(depth=2), multipv=100)
        self.assertCountEqual([line["pv"][0] for line in lines], board.legal_moves)
