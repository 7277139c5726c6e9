"""The policies of exact search, as src/ordering/tension/exact/policy.rs runs them.

Suppose that moves are drawn by the softmax of their scores until one works. The loss is the
logarithm of the nodes that this is expected to cost, over those of the cheapest move that works.
Where all moves cost the same, that is the cross-entropy.
"""

import math

import torch
from torch import Tensor

from trainer.layers import Weights, sum_rows
from trainer.policy.model import ONE, Policy
from trainer.policy.samples import Batch, Decision, Samples, Terms

FILES = {"depth": ["depth.bin"], "mate": ["attack.bin", "defence.bin"]}
UNITS = 16
#: With this limit on a weight, no sum of terms overflows sixteen bits.
WEIGHT_LIMIT = 8 * ONE
FIRST_SPREAD, RATE = 0.1 * ONE, 0.012 * ONE
#: The weights decay in about this many epochs, or this many steps if that is more.
MEMORY_EPOCHS, MEMORY_STEPS = 2, 60
#: A sample is shown without each of these one time in so many, so that an ablation of the policy is
#: much like a policy trained without the part. The last is all that reads the field.
ABLATED = [
    *({part} for part in ("safety", "threats", "king", "replies", "window", "history")),
    {"safety", "threats", "king"},
]
ABLATED_ONE_IN = 30


class ExactPolicy(Policy):
    HEADER, INTEGER, EPOCHS, BATCH = b"tension-policy 1\n", torch.int16, 10, 256

    hidden_by: Tensor

    def __init__(self, terms: Terms) -> None:
        super().__init__()
        # The last row holds the weights of the output.
        self.table = Weights(terms.inputs + 1, UNITS, limit=WEIGHT_LIMIT)
        #: For each input, a bit for each ablation that leaves it out.
        self.register_buffer("hidden_by", torch.zeros(terms.inputs + 1, dtype=torch.int64))
        for term in terms.by_name.values():
            bits = (1 << bit for bit, parts in enumerate(ABLATED) if parts & set(term.parts))
            self.hidden_by[term.inputs] = sum(bits)

    def forward(self, batch: Batch, ablations: Tensor) -> Tensor:
        """The moves' logits. `ablations` has each node's as bits."""
        weights = self.table()
        table, zero = torch.nn.functional.pad(weights, (0, 0, 0, 1)), weights.new_zeros(UNITS)

        def total(inputs: Tensor, bits: Tensor) -> Tensor:
            is_hidden = self.hidden_by[inputs.long()] & bits[:, None] > 0
            return sum_rows(zero, (table, inputs.masked_fill(is_hidden, len(weights))))

        shared = total(batch.node_inputs, ablations).index_select(0, batch.owners)
        units = (shared + total(batch.move_inputs, ablations[batch.owners])).relu()
        logits: Tensor = units @ weights[-1] / ONE**2
        return logits

    def losses(self, batch: Batch, random: torch.Generator | None = None) -> Tensor:
        ablations = torch.zeros(len(batch.node_inputs), dtype=torch.int64)
        for bit in range(len(ABLATED) if random else 0):
            ablations |= (
                torch.randint(ABLATED_ONE_IN, ablations.shape, generator=random) == 0
            ) << bit
        logits = self.forward(batch, ablations.to(batch.owners.device))
        works, log_nodes = batch.facts[:, 0] > 0, batch.facts[:, 1].log()
        cost = batch.by_node(logits + log_nodes, -math.inf).logsumexp(1)
        chance = batch.by_node(logits.masked_fill(~works, -math.inf), -math.inf).logsumexp(1)
        cheapest = batch.by_node(log_nodes.masked_fill(~works, math.inf), math.inf).amin(1)
        return cost - chance - cheapest

    @torch.no_grad()
    def randomise(self, random: torch.Generator) -> None:
        self.table.own.uniform_(-FIRST_SPREAD, FIRST_SPREAD, generator=random)
        self.table.own[-1] = torch.tensor([ONE / 2, -ONE / 2] * (UNITS // 2))

    def optimiser(self, steps_per_epoch: int) -> torch.optim.Optimizer:
        decay = 1 / (RATE * max(MEMORY_EPOCHS * steps_per_epoch, MEMORY_STEPS))
        return torch.optim.AdamW(
            self.parameters(), lr=RATE, eps=0.01 / ONE, weight_decay=decay, fused=True
        )


def new_samples(terms: Terms, search: str) -> dict[str, Samples]:
    count = len(terms.by_name)
    return {name: Samples(terms, count, count) for name in FILES[search]}


def add(samples: dict[str, Samples], decision: Decision) -> None:
    name = f"{decision['search']}.bin"
    if name not in samples:
        raise ValueError("it is of another search")
    if not any(decision["works"]) or min(decision["nodes"]) < 1:
        raise ValueError("it has no move that works, or one that costs no nodes")
    facts = [decision["works"], decision["nodes"]]
    samples[name].add(decision["node_inputs"], decision["move_inputs"], facts)
