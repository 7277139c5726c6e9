"""Plays endings without tables against the tables' best defence.

Usage: score_endings.py TENSION SYZYGY [NAME=VALUE ...]
"""

import random
import sys

import chess
from chess.engine import Limit, SimpleEngine
from chess.syzygy import Tablebase, open_tablebase, tablenames

from endings import random_ending

STARTS = 20
NODES = 100_000
CRITICAL_POSITIONS = 300
CRITICAL_NODES = 30_000
BOOK_DRAWS = [
    "7k/8/6KP/8/8/3B4/8/8 w - -",
    "6k1/8/8/7P/7P/3B1K2/8/8 w - -",
    "8/8/8/8/6QK/8/1kp5/8 w - -",
    "6k1/6p1/5r2/8/8/3Q2K1/8/8 w - -",
]
WIN = 2


def worth(tables: Tablebase, board: chess.Board, move: chess.Move) -> tuple[int, int]:
    """The result of the move, and then how long the other side needs to make progress."""
    board.push(move)
    found = -tables.probe_wdl(board), tables.probe_dtz(board) if board.halfmove_clock else 0
    board.pop()
    return found


def wins(engine: SimpleEngine, tables: Tablebase, start: chess.Board) -> bool:
    board = start.copy()
    while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
        if board.turn == start.turn:
            move = engine.play(board, Limit(nodes=NODES), game=start).move
        else:
            move = max(list(board.legal_moves), key=lambda move: worth(tables, board, move))
        board.push(move or chess.Move.null())
    return board.is_checkmate() and board.turn != start.turn


def won_start(name: str, tables: Tablebase, chance: random.Random) -> chess.Board:
    """The stronger side is to move and wins, and has nothing to take."""
    while True:
        board = random_ending(name, chance)
        is_stronger = board.pieces(chess.QUEEN, board.turn) or board.bishops
        if is_stronger and tables.probe_wdl(board) == WIN and tables.probe_dtz(board) > 1:
            return board


def spoilt(engine: SimpleEngine, tables: Tablebase, chance: random.Random) -> int:
    """Of positions in which most moves would spoil the result, how many the engine spoils."""
    names = [name for name in tablenames(piece_count=4) if len(name) == len("KQvKR")]
    seen = count = 0
    while seen < CRITICAL_POSITIONS:
        board = random_ending(chance.choice(names), chance)
        results = {move: worth(tables, board, move)[0] for move in list(board.legal_moves)}
        good = [move for move, result in results.items() if result == max(results.values())]
        if 2 * len(good) < len(results):
            seen += 1
            count += engine.play(board, Limit(nodes=CRITICAL_NODES), game=seen).move not in good
    return count


def main(binary: str, folder: str, *options: str) -> None:
    with SimpleEngine.popen_uci(binary) as engine, open_tablebase(folder) as tables:
        engine.configure(dict(option.split("=", 1) for option in options))
        for fen in BOOK_DRAWS:
            score = engine.analyse(chess.Board(fen), Limit(nodes=1_000_000), game=fen)["score"]
            print(f"{fen}: {score.relative}")
        for name in ["KBNvK", "KQvKR"]:
            chance = random.Random(1)
            won = sum(wins(engine, tables, won_start(name, tables, chance)) for _ in range(STARTS))
            print(f"{name}: {won} of {STARTS} won")
        print(f"Spoilt: {spoilt(engine, tables, random.Random(1))} of {CRITICAL_POSITIONS}")


if __name__ == "__main__":
    main(*sys.argv[1:])
