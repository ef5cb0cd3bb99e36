"""What the tests of --cache share."""
import subprocess
import tempfile
from pathlib import Path

from support import ScratchTest

UNAVAILABLE = "tracing is unavailable, so the cache is off and every test runs: "


def compile_c(source, *flags):
    """The bytes of the program or library."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["cc", "-w", "-xc", "-", "-xnone", "-o", "built", *flags], cwd=folder,
                       input=source, text=True, check=True)
        return Path(folder, "built").read_bytes()


class CacheTest(ScratchTest):
    """The suite is the scratch folder, and runs in run/ below it."""

    def setUp(self):
        super().setUp()
        self.configure()

    def configure(self, more=""):
        self.write("relit.yaml", f"suffixes: [.test]\nexec_root: run\npath: [bin]\n{more}\n")

    def cached_results(self, *arguments, **settings):
        results = self.results("--cache-explain", *arguments, ".", **settings)
        if UNAVAILABLE in self.last.stderr:
            self.assertFalse(any("cached" in result for result in results.values()))
            self.skipTest(self.last.stderr.strip())
        return results
