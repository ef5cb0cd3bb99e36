"""What the tests of relit lint share."""
import re

from support import ScratchTest

CHECKED = "; RUN: echo a | FileCheck %s\n; CHECK: a\n"


class LintTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write("relit.yaml", """
            suffixes: [.test]
            features: [has-network, arm-registered-target, asan, sse2, lld]
            substitutions: {"%fc": FileCheck --check-prefix=SUB}
            """)

    def findings(self, text, *flags):
        """Each as its line, its rule and its fix."""
        self.write("a.test", text)
        done = self.last = self.relit("lint", *flags, status=None)
        found = re.findall(r"^[\w./]+:(\d+):\d+: error: [^\n]* \[([\w-]+)\]\n.*?^fix: ([^\n]*)",
                           done.stdout, re.M | re.S)
        self.assertEqual(done.returncode, 1 if found else 0, done.stdout + done.stderr)
        return [(int(line), rule, fix) for line, rule, fix in found]

    def places(self, text, *flags):
        return [finding[:2] for finding in self.findings(text, *flags)]
