"""Checks every mate that a plain `go` announces, on problems whose shortest mate is known.

Usage: score_mates.py TENSION PROBLEMS.epd [NAME=VALUE ...]

Each record gives its length as `bm #N`, which is negative if the side to move is mated.
"""

import re
import sys

import chess
from chess.engine import InfoDict, Limit, SimpleEngine

NODES = 50_000


def fault(board: chess.Board, shortest: int, mate: int, line: list[chess.Move]) -> str | None:
    if (mate > 0) != (shortest > 0):
        return "the wrong side wins"
    if abs(mate) < abs(shortest):
        return "the mate is too short"
    end = board.copy()
    for move in line:
        end.push(move)
    plies = 2 * mate - 1 if mate > 0 else -2 * mate
    if len(line) > plies or end.is_checkmate() != (len(line) == plies):
        return "the line disagrees with the score"
    return None


def announced_mate(info: InfoDict) -> int | None:
    """A bound announces a mate too, unless it leaves room for a score that is no mate."""
    mate = info["score"].relative.mate() if "score" in info else None
    if mate is None or info.get("upperbound" if mate > 0 else "lowerbound"):
        return None
    return mate


def main(binary: str, path: str, *options: str) -> None:
    problems = found = announced = false = 0
    with open(path, encoding="utf-8") as file, SimpleEngine.popen_uci(binary) as engine:
        engine.configure(dict(option.split("=", 1) for option in options))
        for fen, length in re.findall(r"(.*) bm #(-?\d+);", file.read()):
            board = chess.Board(fen)
            with engine.analysis(board, Limit(nodes=NODES), game=fen) as infos:
                mates = [(mate, it.get("pv", [])) for it in infos if (mate := announced_mate(it))]
            for mate, line in mates:
                if cause := fault(board, int(length), mate, line):
                    print(f"{fen}: mate {mate}, where the shortest is {length}: {cause}")
                    false += 1
            problems += 1
            found += bool(mates)
            announced += len(mates)
    print(f"{found} of {problems} problems had a mate score: {false} of {announced} were false")
    sys.exit(false > 0 or announced == 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
