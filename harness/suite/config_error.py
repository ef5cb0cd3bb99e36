"""Says in a line or two why a lit configuration could not be loaded."""
import os
import shlex
import traceback
from pathlib import Path
from typing import Iterator, Optional


def shortened(path: str) -> str:
    return min(os.path.relpath(path), path, key=len)


def describe(error: BaseException, configuration: str) -> str:
    """The error, at the configuration's line that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename == configuration]
    text, line, column = str(error), 1, 1
    if isinstance(error, SyntaxError) and error.filename == configuration:
        text, line, column = error.msg, error.lineno or 1, error.offset or 1
    elif own:
        line, column = own[-1].lineno or 1, (getattr(own[-1], "colno", 0) or 0) + 1
        if frames[-1] is not own[-1]:
            text += f" (in {shortened(frames[-1].filename)}:{frames[-1].lineno})"
    message = " ".join(f"{type(error).__name__}: {text}".split())
    return f"{shortened(configuration)}:{line}:{column}: error: {message}"


def launchers_for(configuration: Path) -> Iterator[Path]:
    """Each llvm-lit that knows the configuration, in a build folder beside it or above it."""
    for folder in configuration.parents:
        try:
            for launcher in sorted(folder.glob("*/bin/llvm-lit")):
                within = os.fsencode(configuration.relative_to(folder))
                if within in launcher.read_bytes():
                    yield launcher
        except OSError:
            continue


def source_tree_advice(configuration: str) -> Optional[str]:
    """For a configuration that was loaded by itself, though its build writes one that loads it."""
    path = Path(configuration).resolve()
    is_main = ".local." not in path.name and ".site." not in path.name
    if not is_main or not any(path.parent.glob("*.site.cfg*.in")):
        return None
    launcher = next(launchers_for(path), None)
    build = shlex.quote(shortened(str(launcher.parent.parent))) if launcher else "BUILD"
    return (f"note: these tests take their settings from a build folder. Add "
            f"--lit={build}/bin/llvm-lit, or name them by their path under {build}")
