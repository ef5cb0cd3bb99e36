"""Which tests a run takes in: slips in relit.yaml, and the flags of lit after release 22."""
from support import ScratchTest


class Slips(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write("a.test", "REQUIRES: linux, x86\nRUN: false")
        self.write("b.ll", "RUN: true")

    def test_lists_work_as_meant(self):
        self.write("data/c.ll", "RUN: false")
        for features in ("linux, x86", "[linux x86]", "linux; x86", "|\n  linux\n  x86"):
            for suffixes in ('["*.test", .ll]', ".test, .ll", "[.test .ll]", '["**/*.test", ll]'):
                self.write("relit.yaml",
                           f"features: {features}\nsuffixes: {suffixes}\nexcludes: old, data/")
                self.assertEqual(self.codes(), {"a.test": "FAIL", "b.ll": "PASS"})

    def test_what_can_never_match_is_an_error(self):
        for line in ('suffixes: ["*.t*"]', 'suffixes: [".{c,h}"]', 'features: ["*"]',
                     "features: -linux -x86", "features: linux && x86", r"suffixes: \.test$",
                     "path: ~/bin", "path: $BUILD/bin"):
            self.write("relit.yaml", line)
            self.assertIn("relit.yaml:1:", self.relit(".", status=2).stderr)

    def test_excludes_take_wildcards_and_paths(self):
        for name in ("x.old.ll", "d/y.old.ll", "d/slow/a.ll", "e/d/slow/a.ll", "e/f/g.ll", "f/g.ll",
                     "e/wip/a.ll"):
            self.write(name, "RUN: true")
        self.write("relit.yaml", 'suffixes: .ll\nexcludes: ["*.old.ll", d/slow/]')
        self.write("e/relit.local.yaml", 'excludes: ["f/*.ll", "**/wip"]')
        self.assertEqual(set(self.codes()), {"b.ll", "e/d/slow/a.ll", "f/g.ll"})

    def test_each_folder_of_a_path_list_is_searched(self):
        self.write("two/true", "#!/bin/sh\nexit 1", executable=True)
        for path in ("one, two", "one:two"):
            self.write("relit.yaml", f"path: {path}")
            self.assertEqual(self.codes("b.ll"), {"b.ll": "FAIL"})

    def test_a_test_in_a_wide_encoding_is_not_passed_over(self):
        self.write("wide/relit.yaml", "preamble: [':']")
        names = ("utf-16", "utf-16-be", "utf-32-le")
        for name in names:
            self.write(f"wide/{name}.c", "// RUN: false\n".encode(name))
        self.assertEqual(self.codes("wide"), {f"{name}.c": "UNRESOLVED" for name in names})


class LaterFlags(ScratchTest):
    def test_unsupported(self):
        for name in "abc":
            self.write(f"{name}.test", "RUN: false")
        self.assertEqual(self.codes("--unsupported-not=b.test", ".",
                                    env={"LIT_UNSUPPORTED": "a.test;b.test"}),
                         {"a.test": "UNSUPPORTED", "b.test": "FAIL", "c.test": "FAIL"})

    def test_pass_env(self):
        self.write("a.test", "RUN: env | grep FRUIT=plum")
        self.relit(".", env={"FRUIT": "plum"}, status=1)
        self.relit("--pass-env", "FRUIT", ".", env={"FRUIT": "plum"})

    def test_filter_requires(self):
        for name, requires in {"none": "", "a": "a", "both": "a, b", "or": "a || b", "true": "true",
                               "not": "a && !c", "nested": "!(c || !a) && (b || d)"}.items():
            self.write(f"{name}.test", "RUN: true" + f"\nREQUIRES: {requires}" * bool(requires))
        for expression, wanted in {"Base": "none", "a": "a or", "b,a": "both", "true": "true",
                                   "a && !c": "a not or", "a && b && !c": "both nested",
                                   "d || b": "or"}.items():
            self.assertEqual(self.codes(f"--filter-requires={expression}", "."),
                             {f"{name}.test": "PASS" for name in wanted.split()}, expression)
        self.assertIn("expected", self.relit("--filter-requires=a &&", ".", status=2).stderr)

    def test_rerun_failed_serially(self):
        once = "RUN: sh -c 'test -e %s.ran || { touch %s.ran; echo {}y; exit 1; }'"
        self.write("busy.test", once.replace("{}", "bus"))
        self.write("other.test", once.replace("{}", "od"))
        self.write("always.test", "RUN: echo busy && false")
        results = self.results("--rerun-failed-serially", r"\| busy", ".", status=1)
        self.assertEqual({name: result["code"] for name, result in results.items()},
                         {"busy.test": "FLAKYPASS", "other.test": "FAIL", "always.test": "FAIL"})
        self.assertIn("busy", results["busy.test"]["failed_attempt_output"])
        self.relit("--rerun-failed-serially", "(", ".", status=2)
