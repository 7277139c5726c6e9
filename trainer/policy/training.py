"""Training the policies of one kind of search, on files of decisions or on new games."""

import functools
import itertools
import math
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from trainer import Refusal, engine, files, library
from trainer.fit import Checkpoint, Fit
from trainer.policy import exact, play
from trainer.policy.model import Policy
from trainer.policy.samples import Batch, Samples, read, terms_of

#: The last samples, one in this many, are the validation set.
VALIDATION_ONE_IN = 20
LEAST_SAMPLES = 40
#: In exact search each round learns from the last one's searches, in this share of the games.
ROUNDS = (0.02, 0.08, 0.9)
#: A policy memorises games that give it many samples. So the games for the play policy are quick,
#: and nearly all their samples come from the one search in ten that is longer.
PLAY_SAMPLING = ("--nodes", 50, "--long-nodes", 3000, "--min-depth", 3, "--one-in", 16)
DEFAULT_GAMES = {"play": 40_000, "depth": 1000, "mate": 1000}


@dataclass(frozen=True)
class Training:
    #: `play`, `depth` or `mate`.
    search: str
    out: Path
    seed: int
    #: A folder with the policies to start from.
    start: Path | None
    #: Whether the policies in `out` may be replaced.
    replace: bool

    @property
    def is_exact(self) -> bool:
        return self.search != "play"

    def run(self, paths: Sequence[Path], games: int | None) -> Iterator[str]:
        """Reads `paths`, or plays `games` if there are none."""
        self.out.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            writers = {}
            for name in self._new_samples():
                header = self._first_policy(name).HEADER
                if (self.out / name).exists() and not self.replace:
                    raise Refusal(
                        f"{self.out / name} exists; add --replace, or choose another folder"
                    )
                writers[name] = stack.enter_context(files.claim(self.out / name, header))
            games = games or DEFAULT_GAMES[self.search]
            samples = self._read(paths) if paths else self._play(games)
            # Files that were made without --ablations train the main policy alone.
            samples = {name: it for name, it in samples.items() if it or "-no-" not in name}
            if (least := min(map(len, samples.values()))) < LEAST_SAMPLES:
                raise Refusal(f"there are only {least} samples, which is too few to train on")
            yield "file                 samples  loss: blank  training  validation"
            fitted = []
            for name, its_samples in samples.items():
                start = self._first_policy(name).to_bytes()
                run = {
                    "seed": self.seed,
                    "start": zlib.crc32(start),
                    "data": its_samples.fingerprint(),
                }
                checkpoint = Checkpoint.beside(self.out / name, run)
                policy = self._fit(name, its_samples, checkpoint)
                fitted.append((name, policy, checkpoint))
                yield f"{name:<18} {len(its_samples):>9} {self._report(policy, its_samples)}"
            for name, policy, checkpoint in fitted:
                writers[name](policy.to_bytes())
                checkpoint.path.unlink(missing_ok=True)
        yield f"Wrote to {self.out}"

    def _new_samples(self) -> dict[str, Samples]:
        terms = terms_of(self.is_exact)
        return exact.new_samples(terms, self.search) if self.is_exact else play.new_samples(terms)

    def _blank(self) -> Policy:
        terms = terms_of(self.is_exact)
        return exact.ExactPolicy(terms) if self.is_exact else play.PlayPolicy(terms)

    def _first_policy(self, name: str) -> Policy:
        policy = self._blank()
        if self.start:
            policy.load(self.start / name)
        else:
            policy.randomise(torch.Generator().manual_seed(self.seed))
        return policy.to(library.device())

    def _add(self, samples: dict[str, Samples], name: str, lines: Iterable[bytes]) -> None:
        add = functools.partial(exact.add if self.is_exact else play.add, samples)
        read(name, lines, terms_of(self.is_exact), add)

    def _read(self, paths: Sequence[Path]) -> dict[str, Samples]:
        samples = self._new_samples()
        for path in paths:
            with path.open("rb") as lines:
                self._add(samples, str(path), lines)
        return samples

    def _decisions(self, *arguments: object) -> dict[str, Samples]:
        samples = self._new_samples()
        with engine.output_of("decisions", *arguments) as lines:
            self._add(samples, "tension decisions", lines)
        return samples

    def _play(self, games: int) -> dict[str, Samples]:
        if not self.is_exact:
            return self._decisions(
                "--games", games, "--seed", self.seed, "--ablations", *PLAY_SAMPLING
            )
        samples = self._new_samples()
        with tempfile.TemporaryDirectory() as folder:
            for number, share in enumerate(ROUNDS):
                for name in itertools.chain(*exact.FILES.values()):
                    policy = self._blank()
                    if samples.get(name):
                        policy = self._fit(name, samples[name], None)
                    elif self.start and name in samples:
                        policy = self._first_policy(name)
                    Path(folder, name).write_bytes(policy.to_bytes())
                seed, count = len(ROUNDS) * self.seed + number, math.ceil(share * games)
                source = ("--games", count, "--seed", seed)
                samples = self._decisions("--exact", self.search, "--policies", folder, *source)
        return samples

    def _fit(self, name: str, samples: Samples, checkpoint: Checkpoint | None) -> Policy:
        policy, (training, _) = self._first_policy(name), _split(samples)
        steps = math.ceil(len(training) / policy.BATCH)

        @functools.lru_cache(maxsize=1)
        def batches(epoch: int) -> Sequence[Tensor]:
            random = torch.Generator().manual_seed(self.seed + 1_000_003 * epoch)
            return torch.split(torch.randperm(len(training), generator=random), policy.BATCH)

        def loss(step: int) -> Tensor:
            batch = samples.batch(batches(step // steps)[step % steps])
            return policy.losses(batch, torch.Generator().manual_seed(step)).sum()

        fit = Fit(policy, policy.optimiser(steps), policy.EPOCHS, steps, loss, checkpoint)
        fit.resume()
        for _ in fit.run():
            pass
        return policy

    def _report(self, policy: Policy, samples: Samples) -> str:
        training, validation = _split(samples)
        blank = _mean(self._blank().to(library.device()).losses, samples, validation)
        trained = _mean(policy.losses, samples, training[: len(validation)])
        line = f"{blank:>12.3f} {trained:>9.3f} {_mean(policy.losses, samples, validation):>11.3f}"
        if isinstance(policy, play.PlayPolicy):
            share = _mean(policy.best_quiet_move_is_first, samples, validation)
            line += f"  best quiet move first: {share:.1%}"
        return line


def _split(samples: Samples) -> tuple[Tensor, Tensor]:
    """The numbers of the training samples, and of the validation samples."""
    numbers, cut = torch.arange(len(samples)), len(samples) - len(samples) // VALIDATION_ONE_IN
    return numbers[:cut], numbers[cut:]


@torch.no_grad()
def _mean(measure: Callable[[Batch], Tensor], samples: Samples, numbers: Tensor) -> float:
    values = [measure(samples.batch(part)).float() for part in torch.split(numbers, 4096)]
    return torch.cat(values).mean().item()
