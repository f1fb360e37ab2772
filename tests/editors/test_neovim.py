"""Real headless Neovim, with the plugin and the real server."""

import os
import subprocess
from pathlib import Path

from support import PROGRAM, REPOSITORY, ProjectTest, holding


class NeovimTest(ProjectTest):
    def run_neovim(self, script):
        self.environment["PATH"] = f"{PROGRAM.parent}{os.pathsep}{self.environment['PATH']}"
        self.environment["XDG_STATE_HOME"] = str(self.home / "state")
        plugin = f"lua vim.opt.runtimepath:prepend([[{REPOSITORY / 'editors/nvim'}]])"
        done = subprocess.run(
            ["nvim", "--clean", "--headless", "--cmd", plugin, "-l", Path(__file__).parent / script],
            cwd=self.root,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=600,
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertIn("reached the end", done.stdout + done.stderr)

    def test_figures_rise_and_the_warning_waits_for_a_save(self):
        self.write("shadergauge.toml", "budget.registers = 48\n")
        self.write("a.comp", holding(2))
        self.run_neovim("budget_on_save.lua")
