"""Scores the grades of `tension review --json` against another engine's losses.

Usage: score_grades.py ENGINE REVIEW.jsonl

A move's loss is in Lichess's winning chances, by which 10% is a mistake and 15% a blunder.
"""

import json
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


if __name__ == "__main__":
    main(*sys.argv[1:])
