"""A plan: a file with one of the trainer's commands on each line, which run in one process.

So positions stay in memory from one step to the next. Every step saves what it makes, and the first
that fails stops the plan. The same command then goes on from that step.
"""

import argparse
import contextlib
import json
import math
import shlex
import time
from collections.abc import Iterator
from pathlib import Path

from trainer import Refusal, files

RECORD = "plan.json"
VERSION = 1


def run(path: Path, folder: Path, scale: float, parser: argparse.ArgumentParser) -> Iterator[str]:
    """`scale` multiplies the amount of work, to try a plan out."""
    steps = list(_parse(path, scale, parser))
    if not steps:
        raise Refusal(f"{path}: it has no steps")
    folder.mkdir(parents=True, exist_ok=True)
    with contextlib.chdir(folder), files.lock(Path(RECORD)):
        done = _read_record(folder, scale)
        for place, text, step in steps:
            yield f"> {text}"
            if text in done:
                yield from done[text]
                continue
            report, started = [], time.monotonic()
            try:
                for line in step.run(step):
                    report.append(line)
                    yield line
            except (Refusal, OSError, RuntimeError) as cause:
                raise Refusal(f"{place}: {cause}") from cause
            done[text] = [*report, f"It took {time.monotonic() - started:.0f} s.\n"]
            record = {"version": VERSION, "scale": scale, "done": done}
            files.write(Path(RECORD), json.dumps(record, indent=1).encode())
            yield done[text][-1]


def _parse(
    path: Path, scale: float, parser: argparse.ArgumentParser
) -> Iterator[tuple[str, str, argparse.Namespace]]:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise Refusal(f"{path}: it is not UTF-8 text") from None
    for number, line in enumerate(lines, 1):
        try:
            if not (words := shlex.split(line, comments=True)):
                continue
            step = parser.parse_args(words)
        except (ValueError, Refusal) as cause:
            raise Refusal(f"{path}:{number}: {cause}") from None
        for amount in {"positions", "games", "batch"} & vars(step).keys():
            if given := getattr(step, amount):
                setattr(
                    step,
                    amount,
                    None if amount == "batch" and scale < 1 else math.ceil(given * scale),
                )
        yield f"{path}:{number}", shlex.join(words), step


def _read_record(folder: Path, scale: float) -> dict[str, list[str]]:
    if not Path(RECORD).exists():
        return {}
    try:
        record = json.loads(Path(RECORD).read_bytes())
        if (record["version"], record["scale"]) == (VERSION, scale):
            return dict(record["done"])
    except (ValueError, KeyError, TypeError):
        pass
    cause = "it is not the record of a plan at this scale; choose another folder"
    raise Refusal(f"{folder / RECORD}: {cause}")
