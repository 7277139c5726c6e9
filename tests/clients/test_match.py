"""python-chess replays what `tension match` writes."""

import json
import re
import subprocess
import tempfile
import unittest
from collections import Counter
from pathlib import Path

import chess
import chess.pgn

from test_games import BINARY, is_over

OPENINGS = """\
bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9
rk4r1/pppppppp/8/8/8/8/PPPPPPPP/RK4R1 b KQkq - 0 1
4k3/1P4P1/8/2pP4/8/8/1p4p1/4K3 w - c6 0 40
"""


class Match(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def check_match(self, *arguments: str) -> None:
        path = self.folder / "games.pgn"
        command = [BINARY, "match", *arguments, "--name-a", "A", "--json", "--pgn", str(path)]
        summary = json.loads(subprocess.check_output(command))
        texts = re.split(r"\n\n(?=\[)", path.read_text("utf-8"))
        scores: Counter[str] = Counter()
        with path.open(encoding="utf-8") as file:
            for text in texts:
                game = chess.pgn.read_game(file)
                assert game is not None
                self.check_game(game, text)
                winner = {"1-0": "White", "0-1": "Black"}.get(game.headers["Result"])
                is_win = winner and game.headers[winner] == "A"
                scores["wins" if is_win else "losses" if winner else "draws"] += 1
        self.assertEqual(len(texts), summary["games"])
        self.assertEqual(scores, Counter({n: summary[n] for n in ("wins", "draws", "losses")}))

    def check_game(self, game: chess.pgn.Game, text: str) -> None:
        self.assertEqual(game.errors, [])
        *moves, result = re.sub(r"\{[^}]*\}|\d+\.+", " ", text.split("\n\n")[1]).split()
        self.assertEqual(moves, [node.san() for node in game.mainline()])
        board = game.board()
        for move in game.mainline_moves():
            self.assertFalse(is_over(board), text)
            board.push(move)
        self.assertTrue(is_over(board), text)
        self.assertEqual([result, game.headers["Result"]], [board.result(claim_draw=True)] * 2)

    def test_built_in_openings(self) -> None:
        self.check_match("tension", "forcing", "--nodes", "1000", "--games", "12")

    def test_set_up_positions_and_chess960_over_uci(self) -> None:
        book = self.folder / "book.epd"
        book.write_text(OPENINGS)
        self.check_match("c5", BINARY, "--nodes", "500", "--games", "6", "--openings", str(book))
