"""What the checking scripts share: the checkout's files, the flags that compile them, and running commands."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parent.parent
LIBRARY = ROOT / "include" / "scoria"
CONDA = ROOT / ".deps" / "conda"
TREES = ("include", "tests", "examples", "benchmarks", "cmake")
WARNINGS = ("-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror")

Command = Sequence[str | Path]
Item = TypeVar("Item")


def sources(*suffixes: str, under: Sequence[Path] = tuple(ROOT / tree for tree in TREES)) -> list[Path]:
    """The files with one of these suffixes, but for the generated ones."""
    files = (path for folder in under for path in folder.rglob("*") if path.suffix in suffixes)
    return sorted(path for path in files if path.parent.name != "generated")


def optional_includes() -> dict[str, Path | None]:
    """For each word that marks a use of an optional library, that library's include folder if it is installed."""
    nvcc = shutil.which("nvcc")
    folders = {
        "cuda": Path(nvcc).resolve().parent.parent / "include" if nvcc else None,
        "vma": CONDA / "include" / "vma",
    }
    return {word: folder if folder and folder.is_dir() else None for word, folder in folders.items()}


def can_compile(text: str) -> bool:
    """Whether the optional libraries that `text` includes are installed."""
    marks = {"cuda": ("<cuda", "interop/cuda.hpp>"), "vma": ("<vk_mem_alloc.h>", "interop/vma.hpp>")}
    absent = (word for word, folder in optional_includes().items() if folder is None)
    return not any(mark in text for word in absent for mark in marks[word])


def flags() -> list[str]:
    """A bare compiler line's flags, with the dependencies where scripts/install-dependencies puts them."""
    system = [ROOT / ".deps" / "usr" / "include", *filter(None, optional_includes().values())]
    return ["-std=c++20", f"-I{ROOT / 'include'}", *(f"-isystem{folder}" for folder in system)]


def run(command: Command) -> str | None:
    """None if the command succeeds, else what it printed."""
    try:
        result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace", check=False)
    except FileNotFoundError:
        return f"{command[0]} is missing: run scripts/install-dependencies lint."
    return None if result.returncode == 0 else result.stdout + result.stderr or f"{command[0]} failed."


def report_all(check: Callable[[Item], str | None], items: Iterable[Item]) -> bool:
    """Checks the items on every core (or $JOBS) and prints the findings. True if there are none."""
    passed = True
    with ThreadPoolExecutor(int(os.environ.get("JOBS", os.cpu_count() or 1))) as pool:
        for found in pool.map(check, items):
            if found is not None:
                print(found, file=sys.stderr, flush=True)
                passed = False
    return passed


def run_all(commands: Iterable[Command]) -> bool:
    return report_all(run, commands)
