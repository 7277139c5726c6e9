"""The policy in play, as src/ordering/tension/play/policy.rs runs it.

The loss is the cross-entropy between the softmax over a node's moves and the move that proved best.
"""

import math

import torch
from torch import Tensor

from trainer.layers import Weights, sum_rows
from trainer.policy.model import ONE, Policy
from trainer.policy.samples import MOST_PIECES, Batch, Decision, Samples, Terms

#: Each policy's file, and the suffix of the fields that hold its inputs.
FILES = {"play.bin": "", "play-no-counts.bin": "_no_counts", "play-no-field.bin": "_no_field"}
UNITS = 32
#: `tension decisions` keeps only one in this many of the nodes whose best move is not quiet.
NOT_QUIET_ONE_IN = 6
FIRST_SPREAD, FIRST_BIAS = 0.05 * ONE, 0.4 * ONE
#: The learning rate of a new policy, and of one that is trained further.
FIRST_RATE, LATER_RATE = 0.008 * ONE, 0.002 * ONE
#: The weights decay towards their start in about this many steps. A longer memory overfits.
MEMORY_STEPS = 1250


class PlayPolicy(Policy):
    HEADER, INTEGER, EPOCHS, BATCH = b"tension-play-policy 1\n", torch.int8, 2, 1024

    def __init__(self, terms: Terms) -> None:
        super().__init__()
        self.terms, self.table = terms, Weights(terms.inputs, UNITS)

    def forward(self, batch: Batch) -> Tensor:
        """The moves' logits."""
        table = self.table()
        zero = table.new_zeros(UNITS)
        gates = sum_rows(zero, (table, batch.node_inputs)).clamp(-ONE, ONE)
        units = sum_rows(zero, (table, batch.move_inputs)).relu()
        return (units * gates.index_select(0, batch.owners)).sum(1) / ONE**2

    def losses(self, batch: Batch, random: torch.Generator | None = None) -> Tensor:
        is_best, is_quiet = batch.facts.unbind(1)
        # The samples are short of captures, which must not make the policy think less of them.
        logits = self.forward(batch) - (1 - is_quiet) * math.log(NOT_QUIET_ONE_IN)
        return batch.by_node(logits, -math.inf).logsumexp(1) - logits[is_best > 0]

    def best_quiet_move_is_first(self, batch: Batch) -> Tensor:
        """For each node whose best move is quiet, whether no other quiet move scores as much."""
        is_best, is_quiet = (batch.facts > 0).unbind(1)
        logits = self.forward(batch)
        rivals = batch.by_node(logits.masked_fill(is_best | ~is_quiet, -math.inf), -math.inf)
        return (logits[is_best] > rivals.amax(1))[is_quiet[is_best]]

    @torch.no_grad()
    def randomise(self, random: torch.Generator) -> None:
        own, terms = self.table.own, self.terms.by_name
        own.uniform_(-FIRST_SPREAD, FIRST_SPREAD, generator=random)
        own[terms["Board"].inputs] = own[terms["LastMove"].inputs] = 0
        # Each gate starts half open, one way or the other, and each unit starts active.
        own[terms["Margin"].inputs] = torch.tensor([FIRST_BIAS, -FIRST_BIAS] * (UNITS // 2))
        own[terms["Origin"].inputs] = FIRST_BIAS

    def optimiser(self, steps_per_epoch: int) -> torch.optim.Optimizer:
        rate = LATER_RATE if self.table.start.any() else FIRST_RATE
        decay = 1 / (rate * MEMORY_STEPS)
        # So large an epsilon keeps the weights of rare inputs small.
        return torch.optim.AdamW(
            self.parameters(), lr=rate, eps=1 / ONE, weight_decay=decay, fused=True
        )


def new_samples(terms: Terms) -> dict[str, Samples]:
    count = len(terms.by_name)
    return {name: Samples(terms, MOST_PIECES + count, count) for name in FILES}


def add(samples: dict[str, Samples], decision: Decision) -> None:
    """The policy is not used in check, and learns nothing where no move was good enough."""
    if decision["best_move"] is None or decision["static_score"] is None:
        return
    is_best = [move == decision["best_move"] for move in decision["move"]]
    if sum(is_best) != 1:
        raise ValueError("its best move is not one of its moves")
    for name, suffix in FILES.items():
        if not suffix or f"node_inputs{suffix}" in decision:
            inputs = decision[f"node_inputs{suffix}"], decision[f"move_inputs{suffix}"]
            samples[name].add(*inputs, [is_best, decision["quiet"]])
