"""relit's own cost beside lit's: on tests that start one process, on very many, on loud ones."""
from support import RELIT, Row, compare, measure, reference

TYPICAL = """\
RUN: split-file %s %t
RUN: sort %t/words | FileCheck %s
CHECK: apple [[COUNT:[0-9]+]]
CHECK-NEXT: pear{number} [[COUNT]]
#--- words
pear{number} 3
apple 3
"""


def write_suite(folder, text, count):
    """relit reads the first configuration, and lit the second."""
    folder.mkdir()
    (folder / "relit.yaml").write_text("suffixes: [.test]\n")
    (folder / "lit.cfg").write_text(
        "import lit.formats\nconfig.suffixes = ['.test']\n"
        "config.test_format = lit.formats.ShTest()\n")
    for number in range(count):
        (folder / f"{number}.test").write_text(text.format(number=number))
    return folder


def rows(work):
    filecheck = reference("FileCheck")
    tools = ["--path", filecheck.parent] if filecheck else []
    for name, text, count in (("1,000 tests that split, sort and check", TYPICAL, 1000),
                              ("10,000 tests that start no process", "RUN: echo {number}", 10000)):
        suite = write_suite(work / str(count), text, count)
        yield compare(name, [RELIT, suite], "lit", [*tools, suite])
    for name, text, count in (("100,000 such tests", "RUN: echo {number}", 100000),
                              ("a test that prints 600 MB", "RUN: head -c 600M /dev/zero", 1)):
        suite = write_suite(work / str(count), text, count)
        yield Row(name, measure([RELIT, suite]), None)
