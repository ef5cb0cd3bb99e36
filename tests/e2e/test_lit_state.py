"""What a lit configuration sets up, and what it may put in its settings."""
import os
import signal
import subprocess

from support import BIN, RELIT, environment, state_of, wait_until
from test_lit_suites import SHELL_SUITE, LitSuite

PYTHON_FORMAT = """
    import time
    import lit.formats, lit.Test
    class Format(lit.formats.FileBasedTest):
        def execute(self, test, lit_config):
            open(test.getSourcePath() + ".ran", "w").close()
            time.sleep(600 if "hang" in test.getSourcePath() else 0)
            return lit.Test.Result(lit.Test.FAIL, "no")
    """


class State(LitSuite):
    def test_what_it_sets_up_lasts_until_the_tests_end_and_no_longer(self):
        self.write("lit.cfg", SHELL_SUITE + """
    import atexit, os, resource, shutil, subprocess, tempfile
    data = tempfile.mkdtemp(dir=os.path.dirname(__file__), prefix="data")
    atexit.register(shutil.rmtree, data)
    server = subprocess.Popen(["sleep", "600"])
    atexit.register(lambda: (server.kill(), server.wait()))
    config.substitutions += [("%data", data), ("%server", str(server.pid))]
    os.umask(0o077)
    resource.setrlimit(resource.RLIMIT_NOFILE, (200, 200))
    """)
        self.write("a.test", "RUN: test -d %data && echo %server > %S/pid\n"
                   "RUN: sh -c 'kill -0 %server && test $(umask)$(ulimit -n) = 0077200'")
        self.assert_both_give({"a.test": "PASS"}, ".")
        self.relit(".")
        self.assertEqual(list(self.folder.glob("data*")), [])
        self.assertRaises(ProcessLookupError, os.kill, int(self.read("pid")), 0)

    def test_its_exit_handlers_do_not_wait_for_its_threads(self):
        self.write("lit.cfg", SHELL_SUITE + """
    import atexit, os, threading
    threading.Thread(target=threading.Event().wait).start()
    atexit.register(os.mkdir, os.path.dirname(__file__) + "/cleaned")
    """)
        self.write("a.test", "RUN: true")
        self.relit(".")
        self.assertTrue((self.folder / "cleaned").exists())

    def test_a_child_that_it_forks_does_not_answer_in_its_place(self):
        self.write("lit.cfg", SHELL_SUITE + """
    import os, sys
    for status in (0, 1):
        child = os.fork()
        if child == 0:
            sys.exit(status)
        config.available_features.add(f"{status}-{os.waitpid(child, 0)[1] >> 8}")
    """)
        self.write("a.test", "REQUIRES: 0-0, 1-1\nRUN: true")
        self.assertEqual(self.codes(), {"a.test": "PASS"})

    def test_a_substitution_may_be_any_object_that_lit_takes(self):
        self.write("own.py", "class Template(str):\n  def replace(self, *_): return self")
        self.write("lit.cfg", SHELL_SUITE + r"""
    import os, re, site
    site.addsitedir(os.path.dirname(__file__))
    from own import Template
    config.substitutions += [
        (re.compile("%LOUD", re.IGNORECASE), "one"), (re.compile(r"% x \s two", re.X), "two"),
        (r"%swap\((\w+),(?P<b>\w+)\)", Template(r"\g<b>\055\1")), (r"(?a)%w\w", "ascii"),
        (r"%\N{DIGIT ONE}\U00000032", "twelve")]
    """)
        self.write("a.test", "RUN: echo %loud %x two %swap(a,b) %wé %we %12 > %t\n"
                             "RUN: grep -x 'one two b-a .wé ascii twelve' %t")
        self.assert_both_give({"a.test": "PASS"}, ".")

    def test_each_suite_has_its_own_timeout(self):
        self.write("hasty/lit.cfg", SHELL_SUITE + "config.maxIndividualTestTime = 0.1")
        self.write("hasty/a.test", "RUN: sleep 600")
        self.write("calm/lit.cfg", SHELL_SUITE + "lit_config._maxIndividualTestTime = None")
        self.write("calm/b.test", "RUN: sleep 0.3")
        self.assertEqual(self.codes("hasty", "calm"), {"a.test": "TIMEOUT", "b.test": "PASS"})

    def test_a_configuration_sees_a_variable_that_is_passed_on(self):
        self.write("lit.cfg", SHELL_SUITE + "config.available_features.add("
                                            "config.environment['FRUIT'])")
        self.write("a.test", "REQUIRES: plum\nRUN: env | grep FRUIT=plum")
        self.assertEqual(self.codes("--pass-env=FRUIT", ".", env={"FRUIT": "plum"}),
                         {"a.test": "PASS"})

    def test_the_launcher_leaves_lits_timing_file(self):
        self.write("lit.cfg", SHELL_SUITE)
        self.write("a.test", "RUN: false")
        self.call(BIN / "relit-lit", ".", status=1)
        self.assertRegex(self.read(".lit_test_times.txt"), r"^-[\d.]+ a.test\n$")


class Hangs(LitSuite):
    HANG = """
    import atexit, os, pathlib, time
    def hang(*_, note=pathlib.Path(__file__).with_name("pid"), os=os, time=time):
        note.write_text(f"{os.getpid()}\\n")
        time.sleep(600)
    """

    def assert_signal_ends_all(self, number, configuration):
        self.write("lit.cfg", SHELL_SUITE + configuration)
        self.write("a.test", "RUN: true")
        self.write("pid", "")
        with subprocess.Popen([RELIT, "-q", "."], cwd=self.folder, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL,
                              env=environment(TMPDIR=str(self.folder))) as run:
            pid = int(wait_until(lambda: self.read("pid")))
            run.send_signal(number)
            run.wait(timeout=45)
        wait_until(lambda: state_of(pid) in (None, "Z"))

    def test_a_configuration_ends_when_relit_is_killed(self):
        self.assert_signal_ends_all(signal.SIGKILL, self.HANG + "hang()")

    def test_a_python_format_ends_when_relit_is_killed(self):
        self.write("own.py", self.HANG + """
    import lit.formats
    class Format(lit.formats.FileBasedTest):
        execute = hang
    """)
        self.assert_signal_ends_all(signal.SIGKILL, """
    import os, site
    site.addsitedir(os.path.dirname(__file__))
    import own
    config.test_format = own.Format()
    """)

    def test_a_signal_cuts_an_exit_handler_short(self):
        self.assert_signal_ends_all(signal.SIGTERM, self.HANG + "atexit.register(hang)")


class PythonFormat(LitSuite):
    def setUp(self):
        super().setUp()
        self.write("own.py", PYTHON_FORMAT)
        self.write("lit.cfg", SHELL_SUITE + """
    import os, site
    site.addsitedir(os.path.dirname(__file__))
    import own
    config.test_format = own.Format()
    open(os.path.dirname(__file__) + "/evaluations", "a").write("x")
    """)

    def test_a_result_counts_as_it_comes(self):
        for name in ("a", "b-hang", "c"):
            self.write(f"{name}.test", "")
        self.assertEqual(self.codes("-j1", "--order=lexical", "--max-failures=1", ".", status=1),
                         {"a.test": "FAIL"})
        self.assertFalse((self.folder / "c.test.ran").exists())

    def test_the_configuration_is_evaluated_once(self):
        self.write("a.test", "")
        self.assertIn("failed 2 of 2", self.relit("--repeat=2", ".", status=1).stdout)
        self.assertEqual(self.read("evaluations"), "x")
