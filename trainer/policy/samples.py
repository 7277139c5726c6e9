"""The nodes that `tension decisions` printed, as tensors. docs/decisions.md describes the lines."""

import itertools
import json
import math
import zlib
from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import torch
from torch import Tensor

from trainer import Refusal, engine, library

FORMAT = "tension-decisions 1"
#: A position has at most this many pieces, and only that term has more than one input.
MOST_PIECES = 32

Decision = dict[str, Any]


@dataclass(frozen=True)
class Term:
    inputs: slice
    #: The parts of the ordering without which it is left out.
    parts: list[str]


@dataclass(frozen=True)
class Terms:
    """What the numbers of a policy's inputs stand for."""

    name: str
    inputs: int
    by_name: dict[str, Term]


@cache
def terms_of(is_exact: bool) -> Terms:
    listed = json.loads(engine.run("decisions", "--terms", *["--exact", "depth"] * is_exact))
    by_name = {}
    for term in listed["terms"]:
        first = term["first_input"]
        by_name[term["name"]] = Term(slice(first, first + math.prod(term["shape"])), term["parts"])
    return Terms(listed["name"], listed["inputs"], by_name)


@dataclass(frozen=True)
class Batch:
    node_inputs: Tensor
    move_inputs: Tensor
    #: For each move, its node,
    owners: Tensor
    #: and its place among that node's moves.
    places: Tensor
    #: For each move, the numbers that the loss needs.
    facts: Tensor

    def by_node(self, values: Tensor, padding: float) -> Tensor:
        """A value for each move, arranged with a row for each node."""
        rows = values.new_full((len(self.node_inputs), int(self.places.max()) + 1), padding)
        return rows.index_put((self.owners, self.places), values)


class Samples:
    """Nodes with their moves. They stay in the host's memory, at about 1 KB each."""

    def __init__(self, terms: Terms, node_width: int, move_width: int) -> None:
        self._inputs, self._widths = frozenset(range(terms.inputs)), (node_width, move_width)
        self._node_inputs, self._move_inputs = array("h"), array("h")
        self._facts, self._starts = array("f"), array("q", [0])

    def __len__(self) -> int:
        return len(self._starts) - 1

    def add(
        self, node: list[int], moves: list[list[int]], facts: Sequence[Sequence[float]]
    ) -> None:
        """`facts` are parallel to `moves`."""
        if not moves or any(len(column) != len(moves) for column in facts):
            raise ValueError("its lists of moves differ in length")
        if not all(0 <= fact < 2**64 for column in facts for fact in column):
            raise ValueError("a number in its lists of moves is out of range")
        self._node_inputs += self._pad([node], self._widths[0])
        self._move_inputs += self._pad(moves, self._widths[1])
        self._facts.extend(itertools.chain.from_iterable(zip(*facts, strict=True)))
        self._starts.append(self._starts[-1] + len(moves))

    def _pad(self, lists: list[list[int]], width: int) -> "array[int]":
        if not all(len(rows) <= width and self._inputs.issuperset(rows) for rows in lists):
            last = len(self._inputs) - 1
            raise ValueError(f"its inputs must be lists of up to {width} integers from 0 to {last}")
        return array("h", [row for rows in lists for row in (*rows, *[-1] * (width - len(rows)))])

    def batch(self, nodes: Tensor) -> Batch:
        starts = torch.frombuffer(self._starts, dtype=torch.int64)
        counts = starts[nodes + 1] - starts[nodes]
        owners = torch.repeat_interleave(counts)
        places = torch.arange(len(owners)) - (counts.cumsum(0) - counts)[owners]
        moves, all_moves = starts[nodes][owners] + places, self._starts[-1]
        parts = (
            torch.frombuffer(self._node_inputs, dtype=torch.int16).view(len(self), -1)[nodes],
            torch.frombuffer(self._move_inputs, dtype=torch.int16).view(all_moves, -1)[moves],
            owners,
            places,
            torch.frombuffer(self._facts, dtype=torch.float32).view(all_moves, -1)[moves],
        )
        return Batch(*(part.to(library.device()) for part in parts))

    def fingerprint(self) -> list[int]:
        return [len(self), zlib.crc32(self._move_inputs), zlib.crc32(self._facts)]


def read(name: str, lines: Iterable[bytes], terms: Terms, add: Callable[[Decision], None]) -> None:
    """Passes each line to `add`. An error names the line."""
    for number, line in enumerate(lines, 1):
        try:
            if not line.strip():
                continue
            decision = json.loads(line)
            if decision["format"] != FORMAT:
                raise ValueError(f"its format is not {FORMAT!r}")
            if decision["terms"] != terms.name:
                raise ValueError("it is of another search, or was made with other terms")
            add(decision)
        except KeyError as key:
            raise Refusal(f"{name}:{number}: it has no field {key}") from None
        except (json.JSONDecodeError, UnicodeDecodeError) as cause:
            raise Refusal(f"{name}:{number}: it is not JSON ({cause})") from None
        except TypeError as cause:
            raise Refusal(f"{name}:{number}: a value has the wrong type ({cause})") from None
        except ValueError as cause:
            raise Refusal(f"{name}:{number}: {cause}") from None
