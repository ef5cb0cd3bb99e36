"""Evaluates lit configurations for relit, with lit's own package.

It serves one request after another until relit closes the socket on descriptor 3. The files
`request` and `reply` beside it hold NUL-terminated fields. lit_settings.c reads the reply to
`discover`, and formats/python.c the reply to `run`.
"""
import atexit
import fcntl
import importlib
import inspect
import json
import multiprocessing
import os
import re
import resource
import select
import signal
import sys
import threading
import traceback
import unicodedata
from collections import defaultdict
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, Callable, Dict, Iterator, List, Tuple

import config_error
import find_lit

SHELL, GOOGLETEST, PYTHON = range(3)
Request = Dict[str, List[str]]
SOCKET = 3
RLIMIT_LOCKS = 10  # By which relit knows the processes of a worker.
lit: Any = None
discovered: Dict[str, Any] = {}  # By the key that relit asks with.
suites: Dict[object, object] = {}
configs: Dict[object, object] = {}
original_machinery: List[Dict[str, object]] = []


def read_request(path: Path) -> Request:
    fields = [os.fsdecode(field) for field in path.read_bytes().split(b"\0")]
    request = defaultdict(list)
    for name, value in zip(fields[::2], fields[1::2]):
        request[name].append(value)
    return request


def write(reply: BinaryIO, *fields: object) -> None:
    for field in fields:
        text = str(int(field) if isinstance(field, bool) else field).replace("\0", "\\x00")
        reply.write(text.encode("utf-8", "surrogateescape") + b"\0")


def call_with_known(function: Callable[..., Any], **arguments: object) -> Any:
    """Leave out the arguments that this version of lit does not have."""
    known = inspect.signature(function).parameters
    return function(**{name: value for name, value in arguments.items() if name in known})


def load_lit(request: Request) -> Any:
    """Import lit, and return the `lit_config` that configurations see."""
    global lit
    params = find_lit.make_importable(request["lit"][0], request["input"])
    params.update(param.partition("=")[::2] for param in request["param"])
    for module in ("discovery", "formats", "LitConfig", "run", "Test", "TestingConfig",
                   "TestRunner", "util"):
        importlib.import_module(f"lit.{module}")
    lit = sys.modules["lit"]
    # relit reads the timings itself, and a damaged file would stop lit.
    lit.Test.read_test_times = lambda suite: {}
    level = request["level"][0]
    return call_with_known(
        lit.LitConfig.LitConfig, progname="relit", path=request["path"], diagnostic_level=level,
        quiet=level == "error", useValgrind=False, valgrindLeakCheck=False, valgrindArgs=[],
        noExecute=False, debug=bool(request["debug"]), isWindows=False,
        order="lexical", update_tests=bool(request["update"]),
        params=params, config_prefix=request["prefix"][0], gtest_sharding=False,
        maxRetriesPerTest=int(request["retries"][0]) if request["retries"] else None)


@contextmanager
def watch_discovery(reply: BinaryIO) -> Iterator[None]:
    """Report each configuration and folder that lit reads, and keep it out of relit's suites."""
    load, walk = lit.TestingConfig.TestingConfig.load_from_path, lit.discovery.getTestsInSuite
    loading: List[str] = []  # The outermost first.

    def load_and_report(config: Any, path: str, lit_config: Any) -> None:
        def fatal(message: str) -> None:
            """lit's message for an exception holds the whole traceback."""
            error = sys.exc_info()[1]
            if error and str(message).startswith("unable to parse config") and not lit_config.debug:
                print(config_error.describe(error, loading[-1]), file=sys.stderr)
            else:
                lit_config._write_message("fatal", message)
            sys.exit(config_error.source_tree_advice(loading[0]) or 2)

        write(reply, "file", os.path.abspath(path))
        lit_config.fatal = fatal
        loading.append(path)
        process = os.getpid()
        try:
            load(config, path, lit_config)
        finally:
            if os.getpid() != process:  # A child of the configuration must not answer relit.
                code = getattr(sys.exc_info()[1], "code", None) or 0
                os._exit(code if isinstance(code, int) else 1)
            loading.pop()
            if not loading:
                del lit_config.fatal

    def walk_and_report(suite: Any, inside: Tuple[str, ...], *rest: object) -> Iterator[Any]:
        source = suite.getSourcePath(inside)
        if inside and os.path.isfile(os.path.join(source, "relit.yaml")):
            write(reply, "native", source)
            return
        if os.path.isdir(source):
            write(reply, "folder", source)
        yield from walk(suite, inside, *rest)

    lit.TestingConfig.TestingConfig.load_from_path = load_and_report
    lit.discovery.getTestsInSuite = walk_and_report
    yield
    lit.TestingConfig.TestingConfig.load_from_path, lit.discovery.getTestsInSuite = load, walk


def list_programs_only() -> None:
    """Make lit's GoogleTest format give one test for each program, without running it."""
    def programs(gtest: Any, suite: Any, inside: Tuple[str, ...], _: object, config: Any) -> Any:
        filters = {"suffixes": gtest.test_suffixes}
        if getattr(gtest, "test_prefixes", None):
            filters["prefixes"] = gtest.test_prefixes
        for subfolder in gtest.test_sub_dirs:
            folder = suite.getSourcePath((*inside, subfolder))
            for name in lit.util.listdir_files(folder, **filters) if os.path.isdir(folder) else []:
                yield lit.Test.Test(suite, (*inside, subfolder, name), config)

    original = lit.formats.GoogleTest.getTestsInDirectory
    lit.formats.GoogleTest.getTestsInDirectory = lambda gtest, *rest: (
        programs if format_of(gtest) == GOOGLETEST else original)(gtest, *rest)


def find_tests(lit_config: Any, inputs: List[str]) -> List[Any]:
    """As lit's own search, except that a path that names nothing is an error."""
    tests: List[Any] = []
    for path in inputs:
        before = len(tests)
        tests.extend(call_with_known(
            lit.discovery.getTests, path=path, litConfig=lit_config, testSuiteCache=suites,
            localConfigCache=configs, indirectlyRunCheck=False)[1])
        if len(tests) > before:
            continue
        suite, inside = lit.discovery.getTestSuite(path, lit_config, suites)
        if suite is None or not os.path.exists(suite.getSourcePath(inside)):
            sys.exit(f"error: there is no test or folder '{path}'")
        print(f"warning: input '{path}' contained no tests", file=sys.stderr)
    if lit_config.numErrors:
        sys.exit(f"error: the configuration reported {lit_config.numErrors} error(s)")
    return tests


def format_of(test_format: Any) -> int:
    execute = getattr(type(test_format), "execute", None)
    if "execute" in getattr(test_format, "__dict__", {}):
        return PYTHON
    if getattr(execute, "__module__", None) == "lit.formats.shtest":
        return SHELL
    return GOOGLETEST if type(test_format) is lit.formats.GoogleTest else PYTHON


def shell_machinery() -> List[Dict[str, object]]:
    """The parts of lit that decide a shell test, which a configuration is free to replace."""
    classes = [part for part in vars(lit.TestRunner).values() if inspect.isclass(part)]
    return [dict(vars(part)) for part in (lit.TestRunner, lit.Test.Test, *classes)]


def runner_of(test: Any, is_lit_patched: bool) -> int:
    """A test that its format has changed is lit's to run, whatever the format."""
    is_plain = type(test) is lit.Test.Test and not (
        test.xfails or test.requires or test.unsupported or test.result)
    runner = format_of(test.config.test_format)
    return runner if is_plain and not (runner == SHELL and is_lit_patched) else PYTHON


def pattern_text(pattern: Any) -> str:
    """A pattern, which may be compiled, as text with its flags and without characters' names."""
    def spell_out(escape: Any) -> str:
        return re.escape(unicodedata.lookup(escape[1])) if escape[1] else str(escape[0])

    flags = "".join(letter for letter in "aimsx"
                    if getattr(pattern, "flags", 0) & getattr(re, letter.upper()))
    text = re.sub(r"\\N\{(.*?)\}|\\.", spell_out, str(getattr(pattern, "pattern", pattern)))
    return f"(?{flags}){text}" if flags else text


def write_config(reply: BinaryIO, config: Any, runner: int, lit_config: Any) -> None:
    shell = config.test_format if runner == SHELL else None
    limit = getattr(config, "recursiveExpansionLimit", None)
    warm = getattr(config, "relit_warm", False)
    write(reply, "config", runner, bool(getattr(shell, "execute_external", False)),
          bool(config.pipefail), bool(getattr(config, "relit_builtins", True)),
          bool(config.unsupported), bool(getattr(config, "relit_cache", False)),
          getattr(config, "test_retry_attempts", 0) or 0,
          getattr(config, "maxIndividualTestTime", 0) or lit_config.maxIndividualTestTime or 0,
          0 if limit is None else limit + 1,
          bool(warm), ",".join(warm) if isinstance(warm, (list, tuple)) else "")
    for kind, values in (("feature", config.available_features),
                         ("limit", config.limit_to_features),
                         ("preamble", getattr(shell, "preamble_commands", [])),
                         ("variable", (f"{k}={v}" for k, v in config.environment.items()))):
        for value in values:
            write(reply, kind, value)
    for pattern, value in [*getattr(shell, "extra_substitutions", []), *config.substitutions]:
        # lit makes a template of a value by doubling its backslashes, which an object may decline.
        template = str(value.replace("\\", "\\\\")) if hasattr(value, "replace") else str(value)
        is_template = template != str(value).replace("\\", "\\\\")
        write(reply, "substitution", pattern_text(pattern), template if is_template else value,
              is_template)


def write_test(reply: BinaryIO, test: Any, number: int, runner: int, lit_config: Any) -> None:
    group = test.config.parallelism_group
    group = group(test) if callable(group) else group
    file = os.path.normpath(test.getFilePath())
    command = test.config.test_format.prepareCmd([file]) if runner == GOOGLETEST else []
    write(reply, "test", number, "/".join(test.path_in_suite), file, group,
          lit_config.parallelism_groups.get(group) or 0, len(command), *command)


def write_suite(reply: BinaryIO, suite: Any, tests: List[Any], lit_config: Any,
                is_lit_patched: bool) -> None:
    expected = getattr(suite.config, "relit_expected_root", None)
    home = next((path for path, found in suites.items() if found == (suite, ())), suite.exec_root)
    write(reply, "suite", suite.name, suite.source_root, suite.exec_root,
          os.path.normpath(os.path.join(suite.source_root, expected)) if expected else "", home)
    numbers = {(id(suite.config), format_of(suite.config.test_format)): 0}
    write_config(reply, suite.config, format_of(suite.config.test_format), lit_config)
    for test in tests:
        runner = runner_of(test, is_lit_patched)
        if (id(test.config), runner) not in numbers:
            numbers[id(test.config), runner] = len(numbers)
            write_config(reply, test.config, runner, lit_config)
        write_test(reply, test, numbers[id(test.config), runner], runner, lit_config)


def discover(request: Request, lit_config: Any, reply: BinaryIO) -> None:
    by_suite = defaultdict(list)
    with watch_discovery(reply):
        for test in find_tests(lit_config, request["input"]):
            by_suite[test.suite].append(test)
            discovered[f"{test.suite.exec_root}\n{test.getFullName()}"] = test
    is_lit_patched = shell_machinery() != original_machinery
    mask = os.umask(0)
    os.umask(mask)
    write(reply, "umask", mask)
    for suite, tests in by_suite.items():
        write_suite(reply, suite, tests, lit_config, is_lit_patched)
    write(reply, "end")


def write_result(reply: BinaryIO, test: Any) -> None:
    result = test.result
    metrics = {name: value.todata() for name, value in result.metrics.items()}
    for part, micro in result.microResults.items():
        metrics.update({f"{part}:{name}": value.todata() for name, value in micro.metrics.items()})
    output = result.output
    write(reply, test.relit_number, result.code.name, bool(result.code.isFailure),
          result.elapsed or 0, os.fsdecode(output) if isinstance(output, bytes) else output,
          json.dumps(metrics) if metrics else "", "end")
    reply.flush()
    try:
        os.write(SOCKET, b".")
    except ConnectionError:  # relit was killed.
        os.killpg(0, signal.SIGKILL)


def run(request: Request, lit_config: Any, reply: BinaryIO) -> None:
    """Have lit run the wanted tests, and write each result as it comes."""
    lit_config.noExecute = bool(request["no-execute"])
    lit_config.update_tests = False  # Nothing would confirm or review what lit changed.
    tests = [discovered[key] for key in request["test"]]
    for number, test in enumerate(tests):
        test.relit_number, test.suite.test_times = number, None
        test.suite.exec_root = request["root"][number]
        test.config.maxIndividualTestTime = int(request["timeout"][number])
        test.xfails += ["*"] if request["expect"][number] == "fail" else []
        test.xfail_not = request["expect"][number] == "pass"
        test.exclude_xfail = bool(request["exclude-xfail"])
        test.config.environment.update(entry.partition("=")[::2] for entry in request["variable"])
    execute = lit.worker._execute

    def execute_in_time(test: Any, own_config: Any) -> Any:
        """Up to lit 22, formats take the limit from `lit_config`; later that is read-only."""
        own_config._maxIndividualTestTime = test.config.maxIndividualTestTime
        return execute(test, own_config)

    lit.worker._execute = execute_in_time
    multiprocessing.set_start_method("fork", force=True)
    workers = min(int(request["workers"][0]), len(tests))
    lit.run.Run(tests, lit_config, workers, lambda test: write_result(reply, test), None,
                None).execute()
    if lit_config.numErrors:
        sys.exit(f"error: the tests reported {lit_config.numErrors} error(s)")


def update(request: Request, lit_config: Any, reply: BinaryIO) -> None:
    """Offer each failed command to the suite's updaters, and reply with the first answer."""
    test = discovered[request["test"][0]]
    # relit has its own, stricter rules for the files of a diff.
    updaters = [updater for updater in getattr(lit_config, "test_updaters", [])
                if getattr(updater, "__module__", None) != "lit.DiffUpdater"]
    for number, status in enumerate(request["status"]):
        command = lit.ShCommands.Command(request[f"word{number}"], [])
        result = lit.TestRunner.ShellCommandResult(
            command, request["out"][number], request["err"][number], int(status), False)
        for updater in updaters:
            if answer := updater(result, test, request["line"]):
                write(reply, answer)
                return


ACTIONS = {"discover": discover, "update": update, "run": run}


def kill_with_children(pid: int) -> None:
    """Stands in for lit's own, so that a timeout needs no psutil."""
    with suppress(OSError):
        os.kill(pid, signal.SIGSTOP)
        for listing in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in listing.read_text().split():
                kill_with_children(int(child))
        os.kill(pid, signal.SIGKILL)


def prepare_lit(request: Request) -> Any:
    lit_config = load_lit(request)
    lit.util.killProcessAndChildrenIsSupported = lambda: (True, "")
    lit.util.killProcessAndChildren = kill_with_children
    list_programs_only()
    defaults = lit.TestingConfig.TestingConfig.fromdefaults

    def defaults_with_variables(*arguments: object) -> Any:
        config = defaults(*arguments)
        config.environment.update(
            {name: os.environ[name] for name in request["pass-env"] if name in os.environ})
        return config

    lit.TestingConfig.TestingConfig.fromdefaults = staticmethod(defaults_with_variables)
    original_machinery.extend(shell_machinery())
    return lit_config


def succeeds(work: Callable[[], None]) -> bool:
    """Do the work, and print whatever ends it early as Python would."""
    try:
        work()
        return True
    except SystemExit as leaving:
        if isinstance(leaving.code, str):
            print(leaving.code, file=sys.stderr)
        return not leaving.code
    except Exception:
        traceback.print_exc()
        return False
    finally:
        sys.stdout.flush()
        sys.stderr.flush()


@contextmanager
def ending_with_relit(group: int) -> Iterator[None]:
    """Interrupt the work, and end the group that it runs in, if relit is killed meanwhile."""
    def check_socket(*_: object) -> None:
        if not select.select([SOCKET], [], [], 0)[0]:  # relit sends nothing while it waits.
            return
        for number in (signal.SIGINT, signal.SIGIO):
            signal.signal(number, signal.SIG_IGN)
        with suppress(ProcessLookupError):
            os.killpg(group, signal.SIGKILL if group else signal.SIGINT)
        raise KeyboardInterrupt

    flags = fcntl.fcntl(SOCKET, fcntl.F_GETFL)
    signal.signal(signal.SIGIO, check_socket)
    fcntl.fcntl(SOCKET, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(SOCKET, fcntl.F_SETFL, flags | os.O_ASYNC)
    try:
        check_socket()
        yield
    finally:
        fcntl.fcntl(SOCKET, fcntl.F_SETFL, flags)


def succeeds_in_fork(work: Callable[[], None], group: int) -> bool:
    """The fork is one of a worker's processes, which relit may suspend and kill."""
    child = os.fork()
    if child:
        return os.waitpid(child, 0)[1] == 0
    status = 1
    try:
        os.setpgid(0, group)
        resource.setrlimit(RLIMIT_LOCKS, (group, resource.getrlimit(RLIMIT_LOCKS)[1]))
        os.write(SOCKET, b".")
        status = int(not succeeds(work))
    finally:
        os._exit(status)


def main() -> None:
    folder = Path(__file__).resolve().parent
    os.set_inheritable(SOCKET, False)
    lit_config: Any = None

    def work() -> None:
        nonlocal lit_config
        lit_config = lit_config or prepare_lit(request)
        with open(folder / "reply", "wb") as reply:
            ACTIONS[request["action"][0]](request, lit_config, reply)

    with suppress(ConnectionError):
        while os.read(SOCKET, 1):
            request = read_request(folder / "request")
            group = int(request["group"][0]) if request["group"] else 0
            with ending_with_relit(group):
                is_done = succeeds_in_fork(work, group) if group else succeeds(work)
            os.write(SOCKET, b"0" if is_done else b"1")


def leave_threads_behind() -> None:
    """Python would wait for a configuration's threads before the handlers that end them."""
    if any(not thread.daemon for thread in threading.enumerate()
           if thread is not threading.main_thread()):
        succeeds(atexit._run_exitfuncs)
        os._exit(0)


if __name__ == "__main__":
    try:
        main()
    finally:
        leave_threads_behind()
