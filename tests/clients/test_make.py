"""The Makefile, on a crate that is small enough to build many times."""

import os
import platform
import subprocess
import tempfile
import unittest
from pathlib import Path

MAKEFILE = Path(__file__).parents[2] / "Makefile"
CRATE = {
    "Cargo.toml": '[package]\nname = "tension"\nedition = "2024"\n',
    "build.rs": """fn main() {
        let built_for_another_cpu = cfg!(target_feature = "tbm");
        assert!(!built_for_another_cpu);
    }""",
    "src/main.rs": 'fn main() { print!("{}", cfg!(target_feature = "sse4.2")); }',
}


@unittest.skipUnless(platform.machine() == "x86_64", "it names x86-64 CPUs")
class Make(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "src").mkdir()
        for name, text in CRATE.items():
            (self.folder / name).write_text(text)
        self.run_here("cargo", "generate-lockfile", "--quiet", "--offline")

    def run_here(self, *command: str | Path) -> str:
        quiet = {"CARGO_TARGET_DIR": "target", "CARGO_TERM_QUIET": "true"}
        return subprocess.check_output(command, cwd=self.folder, env=os.environ | quiet, text=True)

    def test_it_builds_for_a_cpu_whose_code_cannot_run_here(self) -> None:
        # Only AMD's Piledriver and its next two generations have TBM.
        self.run_here("make", "-f", MAKEFILE, "CPU=bdver2", "EXE=engine")
        self.assertTrue((self.folder / "engine").is_file())

    def test_each_build_replaces_the_last_one(self) -> None:
        for cpu, has_sse42 in [("native", "true"), ("x86-64", "false"), ("native", "true")]:
            self.run_here("make", "-f", MAKEFILE, f"CPU={cpu}")
            self.assertEqual(self.run_here("target/release/tension"), has_sse42)
