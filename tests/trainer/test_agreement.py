"""The trainer, the engine and the GPU's self-play each compute a net's scores. They must agree."""

import torch

from trainer import library
from trainer.layers import sum_rows
from trainer.net import data, file, growth, self_play, training

from support import (
    BUILT_IN,
    EVERY_PART,
    GAMES,
    NET_2,
    TrainerTest,
    engine_scores,
    fen,
    run,
    shared_games,
)


def positions(count):
    """Those that the engine's rules for endings leave to the net."""
    rows = data.load(shared_games())
    pieces = [[(it % 2**64).bit_count() for it in row] for row in rows[:, :2].tolist()]
    return rows[torch.tensor([min(it) > 1 and sum(it) > 7 for it in pieces])][:count]


class Agreement(TrainerTest):
    def assert_scores_agree(self, path, count):
        net, rows = file.read(path), positions(count)
        scores = training.logits(net, rows) * net.shape.scale
        in_engine = torch.tensor(engine_scores(path, map(fen, rows.tolist())))
        self.assertEqual(len(in_engine), count)
        self.assertGreater(scores.std(), 20)
        self.assertLess((scores.cpu() - in_engine).abs().max(), 2)
        in_self_play = self_play.logits(net, rows) * net.shape.scale
        self.assertLess((scores - in_self_play).abs().max(), 0.1)

    def test_on_the_built_in_net(self):
        self.assert_scores_agree(BUILT_IN, 10_000)

    def test_on_a_net_of_version_2(self):
        self.assert_scores_agree(NET_2, 1000)

    def test_on_a_net_with_every_part(self):
        run("net", GAMES, "--from", NET_2, "--out", self.out, "--epochs", 1, *EVERY_PART)
        net, random = file.read(self.out), torch.Generator().manual_seed(1)
        # So little training leaves most new weights at zero, where a wrong input would not show.
        for weights in net.weights().values():
            noise = torch.randint(-6, 7, weights.start.shape, generator=random)
            weights.start += noise.to(library.device())
        self.out.write_bytes(file.to_bytes(net))
        self.assert_scores_agree(self.out, 10_000)

    def test_on_a_net_without_the_field(self):
        run("net", GAMES, "--no-field", "--out", self.out, "--epochs", 4)
        self.assert_scores_agree(self.out, 1000)

    def test_new_parts_start_with_no_effect(self):
        fens = [fen(row) for row in positions(1000).tolist()]
        inputs = [("attacks", 128), ("counts", 128), ("kings", 256)]
        for path, grow in [
            (BUILT_IN, training.Growth(False, 512, inputs, [32, 48])),
            (NET_2, training.Growth(width=384, head=[16])),
        ]:
            old = file.read(path)
            self.out.write_bytes(file.to_bytes(growth.begin(grow.shape(old), old, 1)))
            self.assertEqual(engine_scores(self.out, fens), engine_scores(path, fens))

    def test_the_sparse_layer_is_a_sum_of_embeddings(self):
        torch.manual_seed(1)
        device = library.device()
        for units in (48, 128):
            table = torch.randn(51, units, device=device, requires_grad=True)
            bias = torch.randn(128, device=device, requires_grad=True)
            rows = torch.randint(-9, 50, (40, 7), device=device).sort(descending=True).values
            plain = (table[rows] * (rows >= 0)[..., None]).sum(1)
            expected = bias + torch.nn.functional.pad(plain, (0, 128 - units))
            found = sum_rows(bias, (table, rows.to(torch.int16)))
            torch.testing.assert_close(found, expected)
            by_sum = torch.randn_like(found)
            gradients = (torch.autograd.grad(it, (table, bias), by_sum) for it in (found, expected))
            torch.testing.assert_close(*gradients)
