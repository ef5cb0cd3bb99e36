"""Where relit stands in for LLVM's tools, and where it must run the program itself."""
from cache_support import compile_c
from support import ScratchTest

# It has the text by which relit knows LLVM's count, and it is broken.
LLVMS_COUNT = 'int main(int c, char **v) { printf("usage: %s <expected line count>"); return 9; }'
FORMS = {"bare": "echo a | count 1", "inner": "sh -c 'echo a | count 1'",
         "absolute": "echo a | %{tools}/count 1",
         "moved": "echo a | env PATH=%{tools} count 1"}


class StandIns(ScratchTest):
    def codes_with(self, program, folder, *flags):
        self.write("tools/count", program, executable=True)
        self.write("relit.yaml", f"path: [tools]\nsuffixes: .test\n"
                                 f"substitutions: {{'%{{tools}}': {self.folder}/tools}}")
        for name, line in FORMS.items():
            self.write(f"{folder}/{name}.test", f"RUN: {line}")
        return set(self.codes(*flags, folder).values())

    def test_llvms_tool_is_replaced_unless_that_is_turned_off(self):
        program = compile_c(LLVMS_COUNT)
        self.assertEqual(self.codes_with(program, "any"), {"PASS"})
        self.assertEqual(self.codes_with(program, "any", "--no-builtins"), {"FAIL"})
        self.write("any/relit.local.yaml", "builtins: false")
        self.assertEqual(self.codes_with(program, "any"), {"FAIL"})

    def test_llvms_tool_is_run_by_the_tests_that_are_named_after_it(self):
        program = compile_c(LLVMS_COUNT)
        self.assertEqual(self.codes_with(program, "count/deep"), {"FAIL"})
        self.assertEqual(self.codes_with(program, "FileCheck"), {"PASS"})

    def test_a_namesake_is_run(self):
        self.assertEqual(self.codes_with("#!/bin/sh\nexit 3\n", "any"), {"FAIL"})
        self.assertEqual(self.codes_with(compile_c("int main() { return 3; }"), "any"), {"FAIL"})

    def test_the_cache_notices_a_namesake_that_takes_the_tools_place(self):
        self.assertEqual(self.codes_with(compile_c(LLVMS_COUNT), "any", "--cache"), {"PASS"})
        self.assertEqual(self.codes_with("#!/bin/sh\nexit 3\n", "any", "--cache"), {"FAIL"})

    def test_a_clone_that_has_the_tools_texts_is_run(self):
        self.write("tools/FileCheck", compile_c('int main() { puts("FILECHECK_OPTS"); return 3; }'),
                   executable=True)
        self.write("a.test", "RUN: echo a | %S/tools/FileCheck %s\nCHECK: a")
        self.assertEqual(self.codes("a.test"), {"a.test": "FAIL"})

    def test_a_program_under_test_that_was_not_built_is_missed(self):
        self.write("own.test", "RUN: echo a | %S/bin/count 1")
        self.write("count/named.test", "RUN: echo a | /nowhere/count 1")
        self.write("count/bare.test", "RUN: echo a | count 1")
        self.assertEqual(self.codes(), {"own.test": "FAIL", "count/named.test": "FAIL",
                                        "count/bare.test": "PASS"})

    def test_a_tool_that_is_not_installed_is_replaced(self):
        self.write("any/a.test", """
            RUN: /nowhere/split-file %s %t
            RUN: /nowhere/not /nowhere/count 2 < %t/in
            #--- in
            plum
            """)
        self.assertEqual(self.codes(), {"any/a.test": "PASS"})
