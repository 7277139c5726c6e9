"""The training loop that the net and the policies share: AdamW, its schedule, and checkpoints."""

import contextlib
import io
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from trainer import Refusal, files

CHECKPOINT = b"tension-checkpoint 2 "
#: The learning rate rises over this share of a run, and then falls in a straight line to zero.
WARM_UP = 0.02


@dataclass(frozen=True)
class Checkpoint:
    """The state after the last finished epoch: a header line, PyTorch's archive and a checksum."""

    path: Path
    #: All that decides the result. A checkpoint of any other run is refused.
    run: dict[str, object]

    @staticmethod
    def beside(output: Path, run: dict[str, object]) -> "Checkpoint":
        return Checkpoint(output.with_name(f"{output.name}.checkpoint"), run)

    def save(self, state: dict[str, Any]) -> None:
        archive = io.BytesIO()
        torch.save(state, archive)
        header = CHECKPOINT + json.dumps(self.run).encode() + b"\n"
        files.write(self.path, files.with_checksum(header + archive.getvalue()))

    def load(self) -> dict[str, Any] | None:
        if not self.path.exists():
            return None
        data = self.path.read_bytes()
        if not data.startswith(CHECKPOINT):
            raise self.refusal("it is not a checkpoint that this trainer reads")
        header, _, archive = files.without_checksum(self.path, data).partition(b"\n")
        found, wanted = (
            json.loads(header.removeprefix(CHECKPOINT)),
            json.loads(json.dumps(self.run)),
        )
        if other := [key for key in wanted if found.get(key) != wanted[key]]:
            raise self.refusal(f"it is of a run with other {', '.join(other)}")
        state: dict[str, Any] = torch.load(io.BytesIO(archive), "cpu", weights_only=True)
        return state

    def refusal(self, cause: str) -> Refusal:
        return Refusal(f"{self.path}: {cause}; delete it to start afresh")


@dataclass
class Fit:
    model: nn.Module
    optimiser: torch.optim.Optimizer
    epochs: int
    steps_per_epoch: int
    #: The summed loss of the batch with this number.
    loss: Callable[[int], Tensor]
    checkpoint: Checkpoint | None = None
    epochs_done: int = 0

    def resume(self) -> None:
        if self.checkpoint and (state := self.checkpoint.load()):
            self.model.load_state_dict(state["model"])
            self.optimiser.load_state_dict(state["optimiser"])
            self.epochs_done = state["epochs_done"]

    def run(self) -> Iterator[float]:
        """Yields each epoch's total loss, once its checkpoint is saved."""
        for group in self.optimiser.param_groups:
            group.setdefault("peak_lr", group["lr"])
        while self.epochs_done < self.epochs:
            first = self.epochs_done * self.steps_per_epoch
            losses = [self._step(step) for step in range(first, first + self.steps_per_epoch)]
            total = torch.stack(losses).sum().item()
            self.epochs_done += 1
            if self.checkpoint:
                model, optimiser = self.model.state_dict(), self.optimiser.state_dict()
                state = {"model": model, "optimiser": optimiser, "epochs_done": self.epochs_done}
                self.checkpoint.save(state)
            yield total

    def _step(self, step: int) -> Tensor:
        progress = (step + 0.5) / (self.epochs * self.steps_per_epoch)
        for group in self.optimiser.param_groups:
            group["lr"] = group["peak_lr"] * (1 - progress) * min(progress / WARM_UP, 1)
        self.optimiser.zero_grad()
        with _tensor_float_32():
            loss = self.loss(step)
            torch.autograd.backward(loss)
        self.optimiser.step()
        return loss.detach()


@contextlib.contextmanager
def _tensor_float_32() -> Iterator[None]:
    """Lets a GPU round the inputs of matrix products, which is exact enough for a gradient."""
    matmul = torch.backends.cuda.matmul
    was_allowed, matmul.allow_tf32 = matmul.allow_tf32, True
    try:
        yield
    finally:
        matmul.allow_tf32 = was_allowed
