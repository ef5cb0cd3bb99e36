"""Every file in expected/ belongs to a case, and is named by the rule in docs/development.md."""
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def suffixes_used():
    """The suffixes that each case adds to %{expected}, by the case's path in the suite."""
    return {str(case.relative_to(ROOT / "cases")):
            set(re.findall(r"%\{expected\}([\w.-]*)", case.read_text(errors="replace")))
            for case in (ROOT / "cases").glob("*/*") if case.is_file()}


class CaseLayout(unittest.TestCase):
    def test_one_output_has_no_suffix_and_several_are_numbered(self):
        for case, suffixes in suffixes_used().items():
            numbered = {f".{number + 1}" for number in range(len(suffixes))}
            self.assertEqual(suffixes, {""} if len(suffixes) == 1 else numbered, case)

    def test_no_expected_file_is_unused(self):
        used = {case + suffix for case, suffixes in suffixes_used().items() for suffix in suffixes}
        present = {str(path.relative_to(ROOT / "expected"))
                   for path in (ROOT / "expected").rglob("*") if path.is_file()}
        self.assertEqual(present, used)
