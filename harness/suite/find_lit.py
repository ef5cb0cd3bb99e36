"""Finds lit's Python package, and the parameters that a build tree's llvm-lit would give it."""
import importlib.util
import re
import runpy
import shutil
import sys
from pathlib import Path
from typing import Any, Dict, Iterator, List, Optional

ADVICE = """\
error: this suite has a lit configuration, and lit's Python package was not found.
Install it with 'pip install lit' or Debian's llvm-22-tools, or give --lit=BUILD/bin/llvm-lit."""


def build_tree_launcher(inputs: List[str]) -> Optional[Path]:
    """The llvm-lit of the build tree that holds a test or the working folder, or else PATH's."""
    for start in [Path(inputs[0]), Path.cwd()]:
        for folder in [start, *start.parents]:
            if (folder / "CMakeCache.txt").is_file() and (folder / "bin/llvm-lit").is_file():
                return folder / "bin/llvm-lit"
    on_path = shutil.which("llvm-lit")
    return Path(on_path) if on_path else None


def launcher_parameters(launcher: Path) -> Dict[str, Any]:
    """Run all of an llvm-lit but its main part. That also puts its own lit on the import path."""
    if b"builtin_parameters" not in launcher.read_bytes():
        return {}
    return dict(runpy.run_path(str(launcher), run_name="relit").get("builtin_parameters", {}))


def folders_beside(launcher: Path) -> Iterator[Path]:
    folder = launcher.resolve().parent
    yield folder
    for pattern in ("utils/lit", "build/utils/lit", "lib/python3*/*-packages"):
        yield from sorted(folder.parent.glob(pattern))


def debian_folders() -> Iterator[Path]:
    def version(path: Path) -> int:
        return int(re.sub(r"\D", "", path.name) or 0)

    for prefix in sorted(Path("/usr/lib").glob("llvm-*"), key=version, reverse=True):
        yield from folders_beside(prefix / "bin/lit")


def use_first(folders: Iterator[Path]) -> bool:
    for folder in folders:
        if (folder / "lit/discovery.py").is_file():
            sys.path.insert(0, str(folder))
            return True
    return False


def is_importable() -> bool:
    spec = importlib.util.find_spec("lit")
    return bool(spec and spec.origin and Path(spec.origin).with_name("discovery.py").is_file())


def make_importable(named: str, inputs: List[str]) -> Dict[str, Any]:
    """Put lit on the import path, or exit with advice. Returns the launcher's parameters."""
    if named and not Path(named).is_file():
        sys.exit(f"error: --lit names '{named}', which is not a file")
    launcher = Path(named) if named else build_tree_launcher(inputs)
    parameters = launcher_parameters(launcher) if launcher else {}
    if named and use_first(folders_beside(Path(named))) or is_importable():
        return parameters
    for script in filter(None, [launcher, shutil.which("lit")]):
        if use_first(folders_beside(Path(str(script)))):
            return parameters
    if not use_first(debian_folders()):
        sys.exit(ADVICE)
    return parameters
