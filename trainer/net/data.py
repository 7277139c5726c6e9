"""The positions to train on, held in the device's memory.

A position is a row of seven 64-bit words: six bitboards, and then its label and its game's result
as two floats. src/train/positions.rs describes them.
"""

import math
import zlib
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from trainer import Refusal, engine, library

HEADER = b"tension-positions 1\n"
WORDS = 7
LOOKAHEAD = 8
#: The last games of each folder, one position in this many, are the validation set.
VALIDATION_ONE_IN = 50

#: By folder and lookahead, so that the steps of a plan read each folder once.
loaded: dict[tuple[Path, int], Tensor] = {}


def load(folder: Path, lookahead: int = LOOKAHEAD) -> Tensor:
    key = (folder.resolve(), lookahead)
    if key not in loaded:
        data = bytearray()
        with engine.output_of(
            "train", "positions", "--lookahead", lookahead, "--", folder
        ) as output:
            header = output.readline()
            while chunk := output.read(1 << 24):
                data += chunk
        if header != HEADER:
            raise Refusal(f"{engine.binary()} writes positions in another format; rebuild it")
        if not data:
            raise Refusal(f"{folder}: its games have no quiet positions")
        loaded[key] = torch.frombuffer(data, dtype=torch.int64).view(-1, WORDS).to(library.device())
    return loaded[key]


def game_files(folder: Path) -> list[Path]:
    return sorted(it for it in folder.iterdir() if it.suffix in (".vf", ".bin"))


def fingerprint(folder: Path) -> int:
    """Of the files, because self-play leaves the positions in another order than they have."""
    checksum = 0
    for path in game_files(folder):
        checksum = zlib.crc32(path.read_bytes(), checksum)
    return checksum


def labels_and_results(positions: Tensor) -> tuple[Tensor, Tensor]:
    floats = positions.view(torch.float32)
    return floats[:, -2], floats[:, -1]


def split(positions: Tensor) -> tuple[Tensor, Tensor]:
    """The training set and the validation set."""
    cut = len(positions) - len(positions) // VALIDATION_ONE_IN
    return positions[:cut], positions[cut:]


class Batches:
    """Endless batches that take a fixed share from each source.

    A source is walked in strides of about 0.618 of its length. That visits each position once in a
    pass, spreads a batch over all the games, and needs no shuffled copy.
    """

    def __init__(self, sources: Sequence[tuple[Tensor, float]], size: int, seed: int) -> None:
        sizes = [max(round(share * size), 1) for _, share in sources]
        sizes[sizes.index(max(sizes))] += size - sum(sizes)
        self.sources = [
            (it, size, _stride(len(it))) for (it, _), size in zip(sources, sizes, strict=True)
        ]
        self.seed = seed

    def __getitem__(self, number: int) -> Tensor:
        parts = []
        for positions, size, stride in self.sources:
            first = self.seed + number * size
            places = torch.arange(first, first + size, device=positions.device) % len(positions)
            parts.append(positions[places * stride % len(positions)])
        return torch.cat(parts)


def _stride(length: int) -> int:
    stride = round(length * (math.sqrt(5) - 1) / 2)
    while math.gcd(stride, length) > 1:
        stride += 1
    return stride
