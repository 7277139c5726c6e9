"""Scores the grades of `tension review --json` against another engine's losses.

Usage: score_grades.py ENGINE REVIEW.jsonl

A move's loss is in Lichess's winning chances, by which 10% is a mistake and 15% a blunder.
The accuracies are checked against Lichess's formula, applied to the review's own scores.
"""

import json
import math
import statistics
import sys
from collections.abc import Iterator
from typing import Any

import chess
import chess.engine

NODES = 300_000
MISTAKE, BLUNDER = 0.10, 0.15


def losses(engine: chess.engine.SimpleEngine, game: dict[str, Any]) -> Iterator[float]:
    def search() -> tuple[float, chess.Move | None]:
        # A new game for each search, so that it starts with empty tables.
        info = engine.analyse(board, chess.engine.Limit(nodes=NODES), game=object())
        return info["score"].relative.wdl(model="lichess").expectation(), info.get("pv", [None])[0]

    board = chess.Board(game["fen"])
    before, best = search()
    for verdict in game["moves"]:
        move = board.push_uci(verdict["move"])
        after, reply = search()
        yield 0.0 if move == best else before - (1 - after)
        before, best = after, reply


def accuracy_errors(game: dict[str, Any]) -> Iterator[float]:
    """For White and Black, in a game from the start position."""
    board, scores = chess.Board(), [15]
    for verdict in game["moves"]:
        mover = 1 if board.turn else -1
        board.push_uci(verdict["move"])
        score = verdict["score"]
        scores.append(score.get("centipawns", 1000 * (score.get("mate") or mover)))
    wins = [100 / (1 + math.exp(-0.00368208 * max(-1000, min(it, 1000)))) for it in scores]
    size = max(2, min(len(game["moves"]) // 10, 8))
    windows = [wins[:size]] * (size - 2) + [wins[at:][:size] for at in range(len(wins) - size + 1)]
    weights = [max(0.5, min(statistics.pstdev(window), 12)) for window in windows]
    for first, (side, sign) in enumerate([("white", 1), ("black", -1)]):
        if game["accuracy"][side] is None:
            continue
        falls = [sign * (wins[ply] - wins[ply + 1]) for ply in range(first, len(wins) - 1, 2)]
        moves = [max(0, min(103.1668 * math.exp(-0.04354 * it) - 2.1669, 100)) for it in falls]
        harmonic = statistics.harmonic_mean([max(1, it) for it in moves])
        yield abs(
            (statistics.fmean(moves, weights[first::2]) + harmonic) / 2 - game["accuracy"][side]
        )


def main(command: str, path: str) -> None:
    with open(path, encoding="utf-8") as file, chess.engine.SimpleEngine.popen_uci(command) as it:
        games = [json.loads(line) for line in file]
        theirs = [loss for game in games for loss in losses(it, game)]
    ours = [verdict["grade"] for game in games for verdict in game["moves"]]
    pairs = list(zip(ours, theirs, strict=True))
    marked = [grade in ("mistake", "blunder") for grade, loss in pairs if loss >= BLUNDER]
    agreed = [loss >= MISTAKE for grade, loss in pairs if grade == "blunder"]
    print(f"{len(games)} games, {len(pairs)} moves")
    print(f"its blunders that are marked ? or ??: {sum(marked)} of {len(marked)}")
    print(f"our ?? that are at least its mistakes: {sum(agreed)} of {len(agreed)}")
    errors = [error for game in games for error in accuracy_errors(game)]
    print(f"the greatest difference from Lichess's accuracy: {max(errors):.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
