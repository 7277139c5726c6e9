"""`policy`, and the decisions that it learns from."""

import json
import os
import re
import subprocess
import sys

import torch

from trainer import CHECKOUT, engine
from trainer.policy import play, samples, training

from support import TrainerTest, run

WEIGHTS = CHECKOUT / "src" / "ordering" / "tension" / "weights"


class Policies(TrainerTest):
    def train(self, name, *words, share=1):
        """The validation loss must be below this `share` of a blank policy's."""
        report = run("policy", *words, "--out", self.folder)
        count, blank, _, validation = re.search(rf"{name} +([\d. ]+)", report)[1].split()
        self.assertTrue(int(count) >= 40 and float(validation) < share * float(blank), report)
        weights = (self.folder / name).read_bytes()
        self.assertEqual(len(weights), (WEIGHTS / name).stat().st_size)
        return weights

    def test_the_policy_in_play_is_the_same_from_games_and_from_their_file(self):
        lines = self.folder / "decisions.jsonl"
        lines.write_text(engine.run("decisions", "--games", 60, *training.PLAY_SAMPLING))
        weights = self.train("play.bin", "play", lines)
        self.assertEqual(list(self.folder.glob("*.bin")), [self.folder / "play.bin"])
        self.assert_refused("play.bin exists", "policy", "play", lines, "--out", self.folder)
        self.assertTrue(self.train("play.bin", "play", "--games", 60, "--replace") == weights)
        self.assertEqual(len(list(self.folder.glob("*.bin"))), 3)

    def test_a_few_games_do_not_spoil_a_policy_that_is_trained_further(self):
        weights = self.train("play.bin", "play", "--games", 60, "--from", WEIGHTS, share=0.75)
        self.assertTrue(weights != (WEIGHTS / "play.bin").read_bytes())

    def test_the_policies_of_exact_search_learn(self):
        self.train("depth.bin", "depth", "--games", 12)
        self.train("attack.bin", "mate", "--games", 40)

    def test_the_built_in_policy_predicts_the_search(self):
        """It would not if the inputs or the forward pass differed from the engine's."""
        terms = samples.terms_of(False)
        policy, nodes = play.PlayPolicy(terms), play.new_samples(terms)
        for line in engine.run("decisions", "--games", 2).splitlines():
            play.add(nodes, json.loads(line))
        batch = nodes["play.bin"].batch(torch.arange(len(nodes["play.bin"])))
        blank = policy.to(batch.facts.device).losses(batch).mean()
        policy.load(WEIGHTS / "play.bin")
        self.assertLess(policy.losses(batch).mean(), 0.75 * blank)

    def test_a_bad_line_is_named(self):
        lines = self.folder / "decisions.jsonl"
        exported = engine.run("decisions", "--games", 1, "--nodes", 200).splitlines()
        # The trainer skips nodes that are in check or have no best move.
        good = next(it for it in exported if not re.search('(best_move|static_score)":null', it))

        def with_first(field, value):
            return re.sub(rf'"{field}":\[\w+', f'"{field}":[{value}', good)

        for bad, cause in [
            (good[:-9], "it is not JSON"),
            ("[]", "a value has the wrong type"),
            (with_first("node_inputs", "-1"), "its inputs must be"),
            (with_first("node_inputs", "40000"), "its inputs must be"),
            (with_first("node_inputs", "1.5"), "its inputs must be"),
            (with_first("quiet", "null"), "a value has the wrong type"),
            (with_first("quiet", "NaN"), "a number in its lists of moves is out of range"),
            (good.replace("decisions 1", "decisions 9"), "its format"),
            (good.replace('"terms":"', '"terms":"0'), "it is of another search"),
            (good.replace("best_move", "best"), "it has no field 'best_move'"),
        ]:
            lines.write_text(f"{good}\n{bad}\n")
            self.assert_refused(f"jsonl:2: {cause}", "policy", "play", lines, "--out", self.folder)


class Documentation(TrainerTest):
    def test_the_example_of_reading_decisions_runs_as_written(self):
        page = (CHECKOUT / "docs" / "decisions.md").read_text()
        blocks = (re.search(rf"```{it}\n(.*?)```", page, re.DOTALL)[1] for it in ("sh", "python"))
        export, example = blocks
        (self.folder / "positions").symlink_to(CHECKOUT / "positions")
        (self.folder / "tension").symlink_to(engine.binary())
        path = {"PATH": f"{self.folder}{os.pathsep}{os.environ['PATH']}"}
        subprocess.run(export, shell=True, cwd=self.folder, env=os.environ | path, check=True)
        said = subprocess.check_output([sys.executable, "-c", example], cwd=self.folder, text=True)
        shares = [float(it) for it in re.findall(r"│ \d+ +┆ ([\d.]+)", said)]
        self.assertTrue(len(shares) == 5 and shares[0] > 2 * shares[4] > 0, said)
