"""Training a net. The loss is the squared error of the expected score, minimised with AdamW."""

import dataclasses
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from trainer import Refusal, files
from trainer.fit import Checkpoint, Fit
from trainer.net import checkpoint_1, data, file, growth
from trainer.net.architecture import HIDDEN_ONE, Net
from trainer.net.inputs import read_inputs
from trainer.net.shape import BLOCK, Shape

LEAST_POSITIONS = 2 * data.VALIDATION_ONE_IN
#: Unless it is given, a batch is this share of the data, within these sizes.
BATCHES, BATCH_SIZES = 64, (512, 16_384)
#: Unless it is given, the learning rate of a new net, and that of one which is trained further.
NEW_RATE, FURTHER_RATE = 0.005, 0.0005
ENDING_ONE_IN = 40
#: A weight's own part learns at this share of its factors' rate.
OWN_PACE = 0.5
#: In epochs at the peak rate: how soon a factor decays, and how soon a table's own part does.
MEMORY, OWN_MEMORY = 1.5, 0.2
#: For that, shorter epochs count as this many steps.
LEAST_STEPS = 200
#: A gradient this small comes from only a few positions, and takes a shorter step.
RARE_GRADIENT = 0.002
#: A run of so many samples repays the time that it takes to compile the dense layers.
COMPILE_FROM = 1_000_000_000


@dataclass(frozen=True)
class Options:
    epochs: int = 8
    learning_rate: float | None = None
    lookahead: int = data.LOOKAHEAD
    result_share: float = 0.0
    batch: int | None = None
    seed: int = 1


@dataclass(frozen=True)
class Growth:
    """How a net is to differ from the one that it starts from."""

    no_field: bool = False
    width: int | None = None
    inputs: Sequence[tuple[str, int]] = ()
    head: list[int] | None = None

    def shape(self, old: Net | None) -> Shape:
        base = old.shape if old else Shape(True, BLOCK, BLOCK // 4, {}, [])
        field, width = base.field and not self.no_field, self.width or base.width
        terms = max(base.terms, min(width // 4, 64)) if field else 0
        inputs = {**base.inputs, **dict(self.inputs)}
        return Shape(field, width, terms, inputs, self.head or base.head, base.scale)


def train(
    folders: Sequence[Path],
    out: Path,
    options: Options,
    start: Path | None = None,
    grow: Growth | None = None,
    endings: Path | None = None,
) -> Iterator[str]:
    """Yields the lines of its report."""
    with files.claim(out) as write:
        old = file.read(start) if start else None
        net = growth.begin((grow or Growth()).shape(old), old, options.seed)
        # A net that is too large is refused before it is trained.
        file.to_bytes(net)
        splits = [data.split(data.load(folder, options.lookahead)) for folder in folders]
        training, validation = [it for it, _ in splits], torch.cat([it for _, it in splits])
        count = sum(map(len, training))
        if count < LEAST_POSITIONS or len(validation) == 0:
            raise Refusal(f"there are only {count + len(validation)} positions, which is too few")
        tables = data.load(endings, options.lookahead) if endings else None
        run = {
            **dataclasses.asdict(options),
            "shape": dataclasses.asdict(net.shape),
            "start": start and file.name(start),
            "data": [data.fingerprint(it) for it in [*folders, endings] if it],
        }
        checkpoint = Checkpoint.beside(out, run)
        rate = options.learning_rate or (FURTHER_RATE if old else NEW_RATE)
        fit, batch = _prepare(net, training, tables, options, rate, checkpoint)
        if not checkpoint_1.resume(fit, net, checkpoint, training):
            fit.resume()
        yield f"Training on {count} positions, and validating on {len(validation)}."
        yield "epoch  loss: training  validation  against results"
        yield f"{fit.epochs_done:>5} {'':>15} {_validate(net, validation)}"
        for total in fit.run():
            loss = 2 * total / (batch * fit.steps_per_epoch)
            yield f"{fit.epochs_done:>5} {loss:>15.6f} {_validate(net, validation)}"
        write(file.to_bytes(net))
        checkpoint.path.unlink(missing_ok=True)
    yield f"Wrote {out}"


def _prepare(
    net: Net,
    training: list[Tensor],
    endings: Tensor | None,
    options: Options,
    rate: float,
    saved: Checkpoint,
) -> tuple[Fit, int]:
    count = sum(map(len, training))
    size = options.batch or min(max(count // BATCHES, BATCH_SIZES[0]), BATCH_SIZES[1])
    steps = math.ceil(count / size)
    sources = [(it, len(it) / count) for it in training]
    if endings is not None:
        sources = [(it, share * (1 - 1 / ENDING_ONE_IN)) for it, share in sources]
        sources.append((endings, 1 / ENDING_ONE_IN))
    batches = data.Batches(sources, size, options.seed)
    is_long = options.epochs * count >= COMPILE_FROM
    dense_layers = torch.compile(net.dense_layers, dynamic=False, disable=not is_long)

    def loss(step: int) -> Tensor:
        positions = batches[step]
        labels, results = data.labels_and_results(positions)
        inputs = read_inputs(positions, net.shape)
        expected = dense_layers(net.sparse_layer(inputs), inputs.buckets).sigmoid()
        return (expected - labels.lerp(results, options.result_share)).square().sum() / 2

    return Fit(net, _optimiser(net, rate, steps), options.epochs, steps, loss, saved), size


def _optimiser(net: Net, learning_rate: float, steps: int) -> torch.optim.Optimizer:
    def group(parameters: list[Tensor], pace: float, memory: float) -> dict[str, object]:
        rate = pace * learning_rate * HIDDEN_ONE
        decay = 1 / (rate * memory * max(steps, LEAST_STEPS))
        return {"params": parameters, "lr": rate, "weight_decay": decay}

    weights = net.weights()
    is_large = {name: name.startswith("tables") and name != "tables.terms" for name in weights}
    groups = [
        group([factor for it in weights.values() for factor in it.factors], 1, MEMORY),
        group([it.own for name, it in weights.items() if is_large[name]], OWN_PACE, OWN_MEMORY),
        group([it.own for name, it in weights.items() if not is_large[name]], OWN_PACE, 2 * MEMORY),
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.995), eps=RARE_GRADIENT / HIDDEN_ONE, fused=True)


@torch.no_grad()
def logits(net: Net, positions: Tensor) -> Tensor:
    parts = torch.split(positions, BATCH_SIZES[1])
    return torch.cat([net(read_inputs(part, net.shape)) for part in parts])


def _validate(net: Net, positions: Tensor) -> str:
    expected = logits(net, positions).sigmoid()
    labels, results = ((expected - it).square().mean() for it in data.labels_and_results(positions))
    return f"{labels.item():>11.6f} {results.item():>16.6f}"


def rescale(path: Path, folder: Path, reference: Path, out: Path) -> Iterator[str]:
    """Gives a net's scores the mean size of those of `reference`, which the search is tuned for."""
    with files.claim(out) as write:
        net, other = file.read(path), file.read(reference)
        positions = data.load(folder)[-1_000_000:]
        size, wanted = (logits(it, positions).abs().mean().item() for it in (net, other))
        scale = round(other.shape.scale * wanted / size) if size else 0
        if not 0 < scale < 2**16:
            raise Refusal(f"{path}: its scores are too unlike those of {reference} to be rescaled")
        net.shape = dataclasses.replace(net.shape, scale=scale)
        write(file.to_bytes(net))
    yield f"Wrote {out}, with {scale} centipawns for a logit of 1."
