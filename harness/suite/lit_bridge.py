"""Evaluates lit configurations for relit, with lit's own package.

Usage: discover|run REQUEST REPLY. Both files hold NUL-terminated fields. settings.c reads the reply
to `discover`, and run/python_format.c the reply to `run`.
"""
import importlib
import inspect
import json
import os
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any, BinaryIO, Callable, Dict, Iterator, List, Tuple

import find_lit

SHELL, GOOGLETEST, PYTHON = range(3)
Request = Dict[str, List[str]]
lit: Any = None


def read_request(path: str) -> Request:
    fields = [os.fsdecode(field) for field in Path(path).read_bytes().split(b"\0")]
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
        noExecute=bool(request["no-execute"]), debug=bool(request["debug"]), isWindows=False,
        order="lexical",
        params=params, config_prefix=request["prefix"][0], gtest_sharding=False,
        maxRetriesPerTest=int(request["retries"][0]) if request["retries"] else None)


def watch_discovery(reply: BinaryIO) -> None:
    """Report each configuration and folder that lit reads, and keep it out of relit's suites."""
    load, walk = lit.TestingConfig.TestingConfig.load_from_path, lit.discovery.getTestsInSuite

    def load_and_report(config: Any, path: str, lit_config: Any) -> None:
        write(reply, "file", os.path.abspath(path))
        load(config, path, lit_config)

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
    suites: Dict[object, object] = {}
    configs: Dict[object, object] = {}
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


def write_config(reply: BinaryIO, config: Any, runner: int, lit_config: Any) -> None:
    shell = config.test_format if runner == SHELL else None
    limit = getattr(config, "recursiveExpansionLimit", None)
    warm = getattr(config, "relit_warm", False)
    write(reply, "config", runner, bool(getattr(shell, "execute_external", False)),
          bool(config.pipefail), bool(getattr(config, "relit_builtins", True)),
          bool(config.unsupported), bool(getattr(config, "relit_cache", False)),
          getattr(config, "test_retry_attempts", 0) or 0, lit_config.maxIndividualTestTime,
          0 if limit is None else limit + 1,
          bool(warm), ",".join(warm) if isinstance(warm, (list, tuple)) else "")
    for kind, values in (("feature", config.available_features),
                         ("limit", config.limit_to_features),
                         ("preamble", getattr(shell, "preamble_commands", [])),
                         ("variable", (f"{k}={v}" for k, v in config.environment.items()))):
        for value in values:
            write(reply, kind, value)
    for pattern, value in [*getattr(shell, "extra_substitutions", []), *config.substitutions]:
        write(reply, "substitution", pattern, value, type(value).__name__ == "SubstituteCaptures")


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
    write(reply, "suite", suite.name, suite.source_root, suite.exec_root,
          os.path.normpath(os.path.join(suite.source_root, expected)) if expected else "")
    numbers = {(id(suite.config), format_of(suite.config.test_format)): 0}
    write_config(reply, suite.config, format_of(suite.config.test_format), lit_config)
    for test in tests:
        runner = runner_of(test, is_lit_patched)
        if (id(test.config), runner) not in numbers:
            numbers[id(test.config), runner] = len(numbers)
            write_config(reply, test.config, runner, lit_config)
        write_test(reply, test, numbers[id(test.config), runner], runner, lit_config)


def discover(request: Request, lit_config: Any, reply: BinaryIO) -> None:
    # relit keeps the time itself, so a configuration's timeout needs no psutil.
    lit.util.killProcessAndChildrenIsSupported = lambda: (True, "")
    watch_discovery(reply)
    original = shell_machinery()
    by_suite = defaultdict(list)
    for test in find_tests(lit_config, request["input"]):
        by_suite[test.suite].append(test)
    is_lit_patched = shell_machinery() != original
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


def run(request: Request, lit_config: Any, reply: BinaryIO) -> None:
    """Have lit run the wanted tests, and write each result as it comes."""
    found = {f"{test.suite.exec_root}\n{test.getFullName()}": test
             for test in find_tests(lit_config, request["input"])}
    if request["timeout"]:
        lit_config.maxIndividualTestTime = int(request["timeout"][0])
    tests = []
    for number, (key, expectation) in enumerate(zip(request["test"], request["expect"])):
        test = found[key]
        test.relit_number, test.suite.test_times = number, None
        test.xfails += ["*"] if expectation == "fail" else []
        test.xfail_not = expectation == "pass"
        test.exclude_xfail = bool(request["exclude-xfail"])
        test.config.environment.update(entry.partition("=")[::2] for entry in request["variable"])
        tests.append(test)
    workers = min(int(request["workers"][0]), len(tests))
    lit.run.Run(tests, lit_config, workers, lambda test: write_result(reply, test), None,
                None).execute()
    if lit_config.numErrors:
        sys.exit(f"error: the tests reported {lit_config.numErrors} error(s)")


def main() -> None:
    action, request_path, reply_path = sys.argv[1:]
    request = read_request(request_path)
    lit_config = load_lit(request)
    list_programs_only()
    with open(reply_path, "wb") as reply:
        (discover if action == "discover" else run)(request, lit_config, reply)


if __name__ == "__main__":
    main()
