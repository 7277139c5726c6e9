"""`net`, `rescale` and `loop`."""

import itertools
import json
import lzma
import os
import shutil
import subprocess
import sys
import unittest
from unittest import mock

import torch

from trainer import CHECKOUT
from trainer.net import file, training

from support import (
    BUILT_IN,
    GAMES,
    SAMPLES,
    TrainerTest,
    engine_scores,
    figures,
    run,
    shared_games,
    start,
)

QUEEN_UP = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - -"
ROOK_FOR_QUEEN = "3r2k1/5ppp/8/8/8/8/1Q3PPP/6K1 b - -"


class Training(TrainerTest):
    def test_a_net_learns_from_random_weights(self):
        report = run("net", shared_games(), "--out", self.out, "--epochs", 4)
        (_, untrained, _), (_, first, *_), *_, (_, last, validation, _) = figures(report)
        self.assertTrue(last < first / 2 and validation < 0.8 * untrained, report)
        ours, theirs = engine_scores(self.out, [QUEEN_UP, QUEEN_UP.replace(" w ", " b ")])
        self.assertGreater(ours, theirs + 100)

    def test_a_net_keeps_what_the_data_does_not_speak_of(self):
        options = ("--epochs", 1, "--learning-rate", 0.001)
        run("net", GAMES, "--from", "built-in", "--out", self.out, *options)
        [before], [after] = (engine_scores(it, [ROOK_FOR_QUEEN]) for it in (BUILT_IN, self.out))
        self.assertTrue(before < -200 and 0 < abs(before - after) < 100, (before, after))

    def test_an_interrupted_run_goes_on_to_the_same_net(self):
        train, whole = ("net", SAMPLES / "games-v2", "--epochs", 6, "--out"), self.folder / "whole"
        run(*train, whole)
        lines = start(*train, self.out)
        list(itertools.islice(lines, 5))
        lines.close()
        self.assertFalse(self.out.exists())
        self.assert_refused("my.net.checkpoint: .* other seed", *train, self.out, "--seed", 2)
        self.assertEqual([it[0] for it in figures(run(*train, self.out))], [2, 3, 4, 5, 6])
        self.assertTrue(self.out.read_bytes() == whole.read_bytes())
        self.assertEqual(set(self.contents()), {self.out, whole})

    @unittest.skipUnless(os.environ.get("TENSION_THOROUGH"), "compiling is slow")
    def test_compiled_layers_learn_the_same(self):
        train = ("net", shared_games(), "--head", "16,32", "--epochs", 1, "--out")
        *_, (_, plain, _, _) = figures(run(*train, self.folder / "plain"))
        counts = torch._dynamo.utils.counters["stats"]
        before = counts["unique_graphs"]
        with mock.patch.object(training, "COMPILE_FROM", 0):
            *_, (_, compiled, _, _) = figures(run(*train, self.out))
        self.assertGreater(counts["unique_graphs"], before)
        self.assertAlmostEqual(compiled, plain, delta=plain / 100)

    def test_rescaling_restores_the_size_of_the_scores(self):
        run("net", GAMES, "--out", self.out, "--epochs", 1)
        scaled, again = self.folder / "scaled", self.folder / "again"
        said = run("rescale", self.out, GAMES, "--out", scaled)
        scale = int(said.split("with ")[1].split()[0])
        [before], [after] = (engine_scores(it, [QUEEN_UP]) for it in (self.out, scaled))
        self.assertGreater(scale, 220)
        self.assertAlmostEqual(after, before * scale / 200, delta=scale / 100)
        self.assertIn(
            "with 200 ", run("rescale", scaled, GAMES, "--like", self.out, "--out", again)
        )


class Refusals(TrainerTest):
    def test_damaged_data_is_named_and_nothing_is_written(self):
        (self.folder / "cut.bin").write_bytes((SAMPLES / "games-v1/000000.bin").read_bytes()[:70])
        before = self.contents()
        command = [sys.executable, "-B", "-m", "trainer", "net", self.folder, "--out", self.out]
        done = subprocess.run(command, cwd=CHECKOUT, text=True, capture_output=True, check=False)
        self.assertEqual(done.returncode, 1)
        self.assertIn("cut.bin: position 3: it is cut off", done.stderr)
        self.assertNotIn("Traceback", done.stderr)
        self.assertTrue(self.contents() == before)

    def test_a_damaged_net_or_checkpoint_is_named(self):
        cut, train = self.folder / "cut", ("net", GAMES, "--out", self.out)
        cut.write_bytes(BUILT_IN.read_bytes()[:-1])
        self.assert_refused("cut: it is cut off or damaged", *train, "--from", cut)
        for text in (b"notes", b"tension-checkpoint 2 {}\n", b"tension-checkpoint 1 \n"):
            (self.folder / "my.net.checkpoint").write_bytes(text)
            self.assert_refused("my.net.checkpoint: it is", *train)

    def test_no_other_file_is_replaced(self):
        for contents in (b"notes", BUILT_IN.read_bytes()):
            self.out.write_bytes(contents)
            self.assert_refused("did not write it", "net", GAMES, "--out", self.out)
            self.assert_refused("did not write it", "rescale", BUILT_IN, GAMES, "--out", self.out)

    def test_a_file_that_another_run_is_writing_is_left_to_it(self):
        other = start("net", GAMES, "--out", self.out)
        next(other)
        self.assert_refused("another run is writing", "net", GAMES, "--out", self.out)
        other.close()

    def test_a_shape_that_cannot_be_used_is_refused_before_training(self):
        train = ("net", GAMES, "--from", "built-in", "--out", self.out)
        self.assert_refused("can only grow", *train, "--width", 128)
        self.assert_refused("the width is 300", *train, "--width", 300)
        self.assert_refused("no inputs 'pawns'", *train, "--inputs", "pawns")
        self.assert_refused("over 8 MB", *train, "--width", 512, "--inputs", "attacks=512")


class StoredFiles(TrainerTest):
    def unpack(self, sample, name):
        (self.folder / name).write_bytes(lzma.decompress((SAMPLES / f"{sample}.xz").read_bytes()))
        return self.folder / name

    def test_a_checkpoint_of_version_1_keeps_its_weights_and_its_epochs(self):
        """The samples are a run of two epochs after its first, and the net that it came to."""
        theirs = file.read(self.unpack("net-1", "net-1"))
        self.unpack("checkpoint-1", "my.net.checkpoint")
        options = ("--out", self.out, "--epochs", 2, "--no-field")
        self.assert_refused("other data or options", "net", GAMES, *options)
        report = run("net", SAMPLES / "games-v1", *options)
        self.assertEqual([it[0] for it in figures(report)], [1, 2])
        # The weights are still near their random start, which a new run would not share.
        for name in ("tables.pieces", "output"):
            pair = [it.weights()[name].start.flatten() for it in (theirs, file.read(self.out))]
            self.assertGreater(torch.stack(pair).corrcoef()[0, 1], 0.9, name)

    def test_a_net_of_version_1_can_be_trained_further(self):
        theirs, options = self.unpack("net-1", "net-1"), ("--epochs", 1, "--learning-rate", 1e-9)
        run("net", GAMES, "--from", theirs, "--out", self.out, "--width", 256, *options)
        self.assertEqual(engine_scores(self.out, [QUEEN_UP, ROOK_FOR_QUEEN]), [341, 52])

    def test_a_loop_of_version_1_opens_whole(self):
        shutil.copy(SAMPLES / "loop-1.json", self.folder / "loop.json")
        shutil.copy(BUILT_IN, self.folder / "0.net")
        self.assertIn(
            "1: 2168390 positions. Net 74913f25e14f scored -22 Elo [-54, +10] in 400 games",
            run("loop", self.folder),
        )


class Loop(TrainerTest):
    def run_to(self, generations, rate):
        play = ("--games", 100, "--nodes", 20, "--test-games", 12, "--test-nodes", 100)
        train = ("--epochs", 1, "--learning-rate", rate)
        return run("loop", self.folder, "--generations", generations, *play, *train)

    def test_it_goes_on_from_any_step_and_keeps_only_a_net_that_wins(self):
        record, best = self.folder / "loop.json", self.folder / "best.net"
        # So large a step ruins the net.
        self.assertIn("and is not kept", self.run_to(1, 0.9))
        self.assertTrue(best.read_bytes() == BUILT_IN.read_bytes())

        after_first, report = record.read_bytes(), self.run_to(2, 0.0001)
        self.assertTrue("Generation 1" not in report and "Generation 2" in report, report)
        whole, pairs = self.contents(), json.loads(record.read_bytes())["generations"][1]["pairs"]
        has_won = 2 * pairs[4] + pairs[3] > 2 * pairs[0] + pairs[1]
        self.assertEqual(whole[best] == whole[self.folder / "2.net"], has_won)

        for lost in ("2.net", "2/000000.vf"):
            record.write_bytes(after_first)
            shutil.copy(BUILT_IN, best)
            (self.folder / lost).unlink()
            self.run_to(2, 0.0001)
            self.assertTrue(self.contents() == whole)

    def test_it_leaves_a_folder_of_other_nets_alone(self):
        (self.folder / "1.net").write_bytes(b"tension-net 2 mine")
        self.assert_refused("1.net exists, and is of no loop", "loop", self.folder)

    def test_it_keeps_what_a_user_added(self):
        shutil.copy(BUILT_IN, self.folder / "0.net")
        record = {"version": 1, "generations": []}
        (self.folder / "loop.json").write_text(json.dumps({**record, "note": "mine"}))
        self.assert_refused("added fields", "loop", self.folder)
        (self.folder / "loop.json").write_text(json.dumps(record), encoding="utf-8-sig")
        (self.folder / "best.net").write_bytes(b"tension-net 2 mine")
        self.assert_refused("best.net is not one of this loop's", "loop", self.folder)
