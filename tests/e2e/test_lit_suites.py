"""Suites with lit configurations. Where lit can run the suite too, it must give the same codes."""
import json
import shutil
import sys
import unittest
from pathlib import Path

from support import BIN, RELIT, ScratchTest, find_lit

LIT = find_lit()
LLVM = Path(LIT).parents[1] if LIT else Path()
SHELL_SUITE = """
    import lit.formats
    config.name = "s"
    config.suffixes = [".test"]
    config.test_format = lit.formats.ShTest()
    """


@unittest.skipUnless(LIT, "needs lit")
class LitSuite(ScratchTest):
    def assert_both_give(self, wanted, *arguments):
        self.assertEqual(self.codes(*arguments), wanted)
        self.call(LIT, "-o", "lit.json", *arguments, status=None)
        self.assertEqual({test["name"].split(" :: ")[1]: test["code"]
                          for test in json.loads(self.read("lit.json"))["tests"]}, wanted)

    def write_tests(self, folder, tests):
        for name, (text, _) in tests.items():
            self.write(f"{folder}/{name}", text)
        return {name: code for name, (_, code) in tests.items()}


class Configurations(LitSuite):
    def test_a_suite_made_like_llvms(self):
        self.write("tools/my-tool", '#!/bin/sh\necho "tool $*"\n', executable=True)
        self.write("tools/llvm-config", "#!/bin/sh\necho ON\necho X86 ARM\n", executable=True)
        self.write("build/lit.site.cfg.py", f"""
            import lit.llvm
            config.llvm_tools_dir = "{LLVM}/bin"
            config.host_triple = config.target_triple = "x86_64-pc-linux-gnu"
            config.python_executable = "{sys.executable}"
            config.top = "{self.folder}"
            lit.llvm.initialize(lit_config, config)
            lit_config.load_config(config, config.top + "/src/lit.cfg.py")
            """)
        self.write("src/lit.cfg.py", r"""
            import lit.formats
            from lit.llvm import llvm_config
            from lit.llvm.subst import FindTool, ToolSubst
            from lit.TestingConfig import SubstituteCaptures
            config.name = "like-llvm"
            config.suffixes = [".test"]
            config.excludes = ["Inputs"]
            config.test_source_root = config.top + "/src"
            config.test_exec_root = config.top + "/build"
            config.test_format = lit.formats.ShTest(preamble_commands=["touch %t.preamble"])
            config.recursiveExpansionLimit = 5
            llvm_config.use_default_substitutions()
            llvm_config.add_tool_substitutions(
                ["my-tool", ToolSubst("%mine", FindTool("my-tool"), extra_args=["-x"])],
                [config.top + "/tools"])
            config.llvm_tools_dir = config.top + "/tools"
            llvm_config.feature_config([
                ("--assertion-mode", {"ON": "asserts"}),
                ("--targets-built", lambda built: [t.lower() + "-target" for t in built.split()])])
            llvm_config.with_environment("COLOUR", lit_config.params.get("colour", "none"))
            config.substitutions += [("%inner", "deep"), ("%outer", "%inner"),
                                     (r"%wrap\((\w+)\)", SubstituteCaptures(r"<\1>"))]
            lit_config.parallelism_groups["alone"] = 1
            """)
        self.write("src/bash/lit.local.cfg", "import lit.formats\n"
                   "config.test_format = lit.formats.ShTest(execute_external=True)")
        self.write("src/off/lit.local.cfg", "config.unsupported = True")
        self.write("src/retry/lit.local.cfg", "config.test_retry_attempts = 1\n"
                   "config.suffixes = ['.again']\nconfig.parallelism_group = 'alone'")
        self.write("src/Inputs/data.test", "not a test")
        check = " | FileCheck %s\nCHECK: "
        wanted = self.write_tests("src", {
            "tool.test": ("RUN: my-tool a.my-tool my-tool-x" + check + "tool a.my-tool my-tool-x",
                          "PASS"),
            "arguments.test": ("RUN: %mine y" + check + "tool -x y", "PASS"),
            "mismatch.test": ("RUN: %mine y" + check + "tool y", "FAIL"),
            "not.test": ("RUN: not my-tool", "FAIL"),
            "count.test": ("RUN: my-tool | count 1", "PASS"),
            "python.test": ("RUN: %python -c 'print(6 * 7)'" + check + "42", "PASS"),
            "nested.test": ("RUN: echo '%outer %wrap(it)'" + check + "deep <it>", "PASS"),
            "preamble.test": ("RUN: rm %t.preamble", "PASS"),
            "param.test": ("RUN: printenv COLOUR" + check + "blue", "PASS"),
            "features.test": ("REQUIRES: asserts, x86-target, target={{x86.*}}\nRUN: true", "PASS"),
            "lacking.test": ("REQUIRES: mips-target\nRUN: true", "UNSUPPORTED"),
            "xfail.test": ("XFAIL: system-linux\nRUN: false", "XFAIL"),
            "internal.test": ("RUN: echo $COLOUR" + check + "blue", "FAIL"),
            "bash/variable.test": ("RUN: A=$COLOUR\nRUN: echo $A" + check + "blue", "PASS"),
            "bash/pipefail.test": ("RUN: false | true", "FAIL"),
            "off/a.test": ("RUN: false", "UNSUPPORTED"),
            "retry/a.again": ("RUN: rm %t || not touch %t", "FLAKYPASS"),
        })
        self.assert_both_give(wanted, "--param", "colour=blue", "build")
        self.assert_both_give({"bash/pipefail.test": "FAIL"}, "build/bash/pipefail.test")
        self.assertNotIn("lit runs", self.last.stderr)

    def test_prefix_path_and_standalone_tests(self):
        self.write("s/my.cfg", SHELL_SUITE.replace('suffixes = [".test"]', "standalone_tests = 1"))
        self.write("tools/tool", "#!/bin/sh\n", executable=True)
        self.write("s/any.name", "RUN: tool")
        self.assert_both_give({"any.name": "PASS"}, "--config-prefix=my", "--path=tools",
                              "s/any.name")

    def test_suites_of_both_kinds_nest(self):
        self.write("a/lit.cfg", SHELL_SUITE)
        self.write("a/native/relit.yaml", "features: [native]")
        self.write("a/native/again/lit.cfg.py", SHELL_SUITE)
        for name in ("a/1.test", "a/native/2.test", "a/native/again/3.test"):
            self.write(name, "REQUIRES: native\nRUN: true")
        self.assertEqual(self.codes("a"),
                         {"1.test": "UNSUPPORTED", "2.test": "PASS", "3.test": "UNSUPPORTED"})

    def test_a_build_trees_config_map(self):
        self.write("src/lit.cfg.py", SHELL_SUITE + "config.available_features.add(config.site)")
        self.write("src/a.test", "REQUIRES: built\nRUN: true")
        self.write("build/test/lit.site.cfg.py", f"""
            config.site, config.test_source_root = "built", "{self.folder}/src"
            lit_config.load_config(config, "{self.folder}/src/lit.cfg.py")
            """)
        self.write("build/CMakeCache.txt", "")
        self.write("build/bin/llvm-lit", f"""
            builtin_parameters = {{"config_map": {{
                "{self.folder}/src/lit.cfg.py": "{self.folder}/build/test/lit.site.cfg.py"}}}}
            if __name__ == "__main__":
                raise SystemExit("not to be run")
            """)
        self.assertEqual(self.codes("../src/a.test", cwd="build"), {"a.test": "PASS"})
        self.assertEqual(self.codes("--lit=build/bin/llvm-lit", "src"), {"a.test": "PASS"})

    def test_a_python_error_is_one_line_with_its_place(self):
        self.write("a.test", "RUN: true")
        for text, line in (("\nconfig.absent", r"lit.cfg:2:1: error: AttributeError: .*'absent'"),
                           ("x = (\n", r"lit.cfg:1:5: error: SyntaxError: '\(' was never closed"),
                           ("import json\njson.loads('')", r"lit.cfg:2:1: .* \(in .*decoder.py:")):
            self.write("lit.cfg", text.encode())
            self.assertRegex(self.relit(".", status=2).stderr.splitlines()[0], "^" + line)
        self.assertIn("Traceback", self.relit("--debug", ".", status=2).stderr)

    def test_a_source_tree_is_told_of_its_build_folder(self):
        self.write("test/lit.cfg.py", "config.objects")
        self.write("test/a.test", "RUN: true")
        self.assertNotIn("--lit", self.relit("test", status=2).stderr)
        self.write("test/lit.site.cfg.py.in", "")
        self.assertIn("--lit=BUILD/bin/llvm-lit", self.relit("test", status=2).stderr)
        self.write("out/bin/llvm-lit", "map_config('../../test/lit.cfg.py', 'lit.site.cfg.py')")
        self.assertIn("--lit=out/bin/llvm-lit", self.relit("test", status=2).stderr)

    def test_trouble_in_a_configuration_is_never_green(self):
        self.write("a.test", "RUN: true")
        for ending, message in (("1 / 0", "ZeroDivisionError"),
                                ("lit_config.fatal('no compiler')", "no compiler"),
                                ("lit_config.error('no linker')", "no linker"),
                                ("import os; os._exit(0)", "before the tests were listed")):
            self.write("lit.cfg", SHELL_SUITE + ending)
            self.assertIn(message, self.relit(".", status=2).stderr)
        self.write("lit.cfg", SHELL_SUITE)
        self.assertIn("there is no test", self.relit("a.test", "b.test", status=2).stderr)
        self.assertIn("RELIT_PYTHON", self.relit(".", env={"RELIT_PYTHON": "x"}, status=2).stderr)

    def test_a_configuration_that_patches_lits_runner_is_run_by_lit(self):
        self.write("a.test", "RUN: true")
        self.write("lit.cfg", SHELL_SUITE)
        self.assertNotIn("lit runs", self.relit(".").stderr)
        self.write("lit.cfg", SHELL_SUITE + """
    import lit.TestRunner
    lit.TestRunner.getDefaultSubstitutions = lambda *_, **__: [("true", "false")]
    """)
        self.assert_both_give({"a.test": "FAIL"}, ".")

    def test_a_python_format_is_run_by_lit(self):
        self.write("py/verdict_format.py", """
            import lit.formats, lit.Test
            class Verdict(lit.formats.FileBasedTest):
                def execute(self, test, lit_config):
                    code = open(test.getSourcePath()).read()
                    result = lit.Test.Result(getattr(lit.Test, code), "said " + code)
                    result.addMetric("size", lit.Test.IntMetricValue(4))
                    return result
            """)
        self.write("py/lit.cfg", """
            import os, sys
            sys.path.append(os.path.dirname(__file__))
            import verdict_format
            config.name, config.suffixes = "py", [".code"]
            config.test_format = verdict_format.Verdict()
            """)
        self.write("py/good.code", "PASS")
        self.write("py/bad.code", "FAIL")
        self.write("own/a.test", "RUN: true")
        results = self.results("py", "own", status=1)
        self.assertIn("lit runs 2 tests", self.last.stderr)
        self.assertEqual({name: result["code"] for name, result in results.items()},
                         {"a.test": "PASS", "good.code": "PASS", "bad.code": "FAIL"})
        self.assertEqual(results["bad.code"]["output"], "said FAIL")
        self.assertEqual(results["good.code"]["metrics"], {"size": 4})
        self.assertEqual(self.codes("--xfail=bad.code", "--filter=bad", "py", status=0),
                         {"bad.code": "XFAIL"})


@unittest.skipUnless(shutil.which("cmake"), "needs CMake")
class CMake(LitSuite):
    def build(self, text, *settings):
        self.write("src/lit.cfg", SHELL_SUITE + "config.available_features |= {*lit_config.params}")
        self.write("src/a.test", "REQUIRES: given\nRUN: test -e %S/fixed")
        self.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\n"
                   f"project(user NONE)\n{text}")
        self.call("cmake", "-S.", "-Bbuild", *settings)

    def assert_fails_until_fixed(self, *command):
        self.assertNotEqual(self.call(*command, status=None).returncode, 0)
        self.write("src/fixed", "")
        self.assertIn("Passed: 1", self.call(*command).stdout)

    def test_ctest(self):
        self.build(f"enable_testing()\nadd_test(lit {RELIT} -sv -Dgiven {self.folder}/src)")
        self.assert_fails_until_fixed("ctest", "--test-dir", "build", "-V")

    @unittest.skipUnless((LLVM / "lib/cmake/llvm/AddLLVM.cmake").exists(), "needs LLVM's modules")
    def test_add_lit_testsuite(self):
        self.build(f"list(APPEND CMAKE_MODULE_PATH {LLVM}/lib/cmake/llvm)\ninclude(AddLLVM)\n"
                   f'add_lit_testsuite(check "Testing" {self.folder}/src PARAMS given=1)',
                   f"-DLLVM_EXTERNAL_LIT={BIN}/relit-lit", "-DLLVM_LIT_ARGS=-sv",
                   f"-DPython3_EXECUTABLE={sys.executable}")
        self.assert_fails_until_fixed("cmake", "--build", "build", "--target", "check")
