"""The GPU's self-play, built for the CPU, and plans."""

import json

from trainer import Refusal
from trainer.net import data

from support import SAMPLES, TrainerTest, run


class SelfPlay(TrainerTest):
    def test_the_engine_reads_the_games_to_the_same_positions_and_labels(self):
        run("play", self.folder, "--nodes", 5, "--positions", 1500, "--seed", 1)
        played = data.load(self.folder)
        data.loaded.clear()
        read = data.load(self.folder)
        # The files also have the rest of the games that filled the last places.
        labels = {}
        for row, label in zip(
            read.tolist(), data.labels_and_results(read)[0].tolist(), strict=True
        ):
            labels.setdefault(tuple(row[:6]), []).append(label)
        self.assertTrue(len(played) == 1500 <= len(read))
        for row, label, result in zip(
            played.tolist(), *data.labels_and_results(played), strict=True
        ):
            # A game that stops at four pieces has its score as a result, which a file rounds.
            tolerance = 0.001 if 2 * result % 1 == 0 else 0.25
            self.assertLess(min(abs(it - label) for it in labels[tuple(row[:6])]), tolerance)

    def test_a_folder_is_extended_only_in_the_way_that_it_was_filled(self):
        play = ("play", self.folder, "--nodes", 2, "--positions")
        run(*play, 200, "--seed", 1)
        before = self.contents()
        self.assert_refused("made in another way", *play, 900, "--seed", 2)
        self.assertIn("holds 900 positions", run(*play, 900, "--seed", 1))
        self.assertTrue(before.items() < self.contents().items())


class Plans(TrainerTest):
    def plan(self, text):
        (self.folder / "my.plan").write_bytes(text.encode())
        return "plan", self.folder / "my.plan", "--out", self.folder / "out"

    def test_a_failed_step_stops_the_plan_which_goes_on_from_there(self):
        steps = [
            "\ufeffplay games --nodes 2 --positions 1e3 --seed 1  # As saved on Windows.",
            "net games --from missing.net --out new.net --epochs 1",
            "match new.net built-in --nodes 2 --games 16",
        ]
        with self.assertRaisesRegex(Refusal, "my.plan:2: .*missing.net"):
            run(*self.plan("\r\n".join(steps)))
        record = self.folder / "out" / "plan.json"
        self.assertEqual(len(json.loads(record.read_bytes())["done"]), 1)
        games = {path: it for path, it in self.contents().items() if path.suffix == ".vf"}

        report = run(*self.plan("\n".join(steps).replace("--from missing.net", "")))
        self.assertRegex(report, r"new.net scored -\d{3,} Elo")
        self.assertTrue(games and games.items() < self.contents().items())

    def test_a_bad_line_is_named_before_any_step_runs(self):
        plan = self.plan("play games --positions 100 --seed 1\n\nnet games --out a --epochs many")
        self.assert_refused("my.plan:3: .*--epochs", *plan)

    def test_an_empty_plan_is_refused(self):
        self.assert_refused("my.plan: it has no steps", *self.plan("# To do.\n"))

    def test_a_record_of_version_1_opens_whole(self):
        plan = self.plan("play games --nodes 2 --positions 1e3 --seed 1")
        (self.folder / "out").mkdir()
        sample = SAMPLES / "plan-1.json"
        (self.folder / "out" / "plan.json").write_bytes(sample.read_bytes())
        self.assertIn("games holds 1000 positions.", run(*plan))
        self.assertFalse((self.folder / "out" / "games").exists())
