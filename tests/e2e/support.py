"""What the end-to-end tests share: the built programs and a scratch folder for each test."""
import json
import os
import pty
import select
import shutil
import signal
import subprocess
import tempfile
import textwrap
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = ROOT / os.environ.get("BUILD_FOLDER", "build") / "bin"
RELIT, PROFMATCH = str(BIN / "relit"), str(BIN / "profmatch")
SANITIZED = BIN.parent.name != "build"
# Only there to end a hang; no test depends on how long something takes.
PATIENCE = 120
SETTINGS_OF_THE_CALLER = (
    "LIT_", "FILECHECK_", "GITHUB_", "SLURM_", "CI_NODE_", "TEST_", "NO_COLOR")


def environment(**extra):
    kept = {k: v for k, v in os.environ.items() if not k.startswith(SETTINGS_OF_THE_CALLER)}
    return {**kept, **extra}


def plain_build_only(reason):
    """Leave a test out of the sanitizers' runs. The plain run has it, so this is no skip."""
    return lambda test: None if SANITIZED else test


def wait_until(condition):
    """Poll until `condition` gives something true, and return that."""
    give_up = time.monotonic() + PATIENCE
    while not (value := condition()):
        if time.monotonic() > give_up:
            raise AssertionError("the awaited condition never held")
        time.sleep(0.01)
    return value


def state_of(pid):
    """The letter by which the kernel gives the process's state, or None once it is gone."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]
    except (FileNotFoundError, ProcessLookupError):
        return None


class ScratchTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="relit-e2e-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()

    def write(self, name, content, executable=False):
        """Bytes are written as they are; text is dedented and loses a leading line break."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).removeprefix("\n").encode()
        path.write_bytes(content)
        if executable:
            path.chmod(0o755)
        return path

    def read(self, name):
        return (self.folder / name).read_bytes().decode(errors="surrogateescape")

    def call(self, *command, status=0, stdin=b"", env=None, cwd="."):
        """Run a command in the scratch folder and, unless `status` is None, require that status."""
        done = subprocess.run(
            command, cwd=self.folder / cwd, env=environment(**(env or {})), capture_output=True,
            input=stdin.encode() if isinstance(stdin, str) else stdin, timeout=PATIENCE)
        done.stdout = done.stdout.decode(errors="surrogateescape")
        done.stderr = done.stderr.decode(errors="surrogateescape")
        self.assertNotRegex(done.stderr, r"Sanitizer:|: runtime error: ")
        if status is not None:
            self.assertEqual(done.returncode, status, f"{command}\n{done.stdout}{done.stderr}")
        return done

    def relit(self, *arguments, **settings):
        return self.call(RELIT, *arguments, **settings)

    def profmatch(self, *arguments, **settings):
        return self.call(PROFMATCH, *arguments, **settings)

    def results(self, *arguments, status=None, **settings):
        """Run relit, and return the JSON report's entries by their path in the suite."""
        with tempfile.TemporaryDirectory() as reports:
            report = Path(reports, "report.json")
            self.last = self.relit("-o", report, *(arguments or ["."]), status=status, **settings)
            self.assertTrue(report.exists(), self.last.stderr)
            tests = json.loads(report.read_text())["tests"]
        return {test["name"].split(" :: ", 1)[1]: test for test in tests}

    def codes(self, *arguments, **settings):
        return {path: test["code"] for path, test in self.results(*arguments, **settings).items()}


class Terminal:
    """relit in the foreground of a terminal of its own, in the test's scratch folder."""

    def __init__(self, test, *arguments, **variables):
        self.pid, self.fd = pty.fork()
        if self.pid == 0:
            os.chdir(test.folder)
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            os.execve(RELIT, [RELIT, *arguments], environment(TERM="dumb", **variables))
        test.addCleanup(os.close, self.fd)

    def type(self, keys):
        os.write(self.fd, keys.encode())

    def read_until(self, awaited):
        seen = b""
        while not seen.endswith(awaited.encode()):
            if not select.select([self.fd], [], [], PATIENCE)[0]:
                raise AssertionError(f"no {awaited!r} in {seen!r}")
            seen += os.read(self.fd, 1)
        return seen.decode()

    def wait(self):
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])


def find_lit():
    """LLVM 22's lit, or else the one on PATH; None if there is neither."""
    return shutil.which("lit", path="/usr/lib/llvm-22/bin") or shutil.which("lit")
