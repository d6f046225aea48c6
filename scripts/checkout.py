"""What the checking scripts share: the checkout's files, the flags that compile them, and running commands."""

import functools
import os
import re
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
# What the CMake targets define, so that a file sees declarations only.
COMPILED = ("-DSCORIA_COMPILED", "-DSCORIA_GLSL_COMPILED", "-DSCORIA_FFT_COMPILED")

Command = Sequence[str | Path]
Item = TypeVar("Item")


def sources(*suffixes: str, under: Sequence[Path] = tuple(ROOT / tree for tree in TREES)) -> list[Path]:
    """The files with one of these suffixes, but for the generated ones."""
    files = (path for folder in under for path in folder.rglob("*") if path.suffix in suffixes)
    return sorted(path for path in files if path.parent.name != "generated")


def cuda_includes() -> Path | None:
    """Where nvcc says its headers are. Its own place tells nothing: it is often a wrapper outside the toolkit."""
    if not shutil.which("nvcc"):
        return None
    steps = subprocess.run(["nvcc", "--dryrun", "-E", "-x", "cu", os.devnull], capture_output=True, text=True, check=False)
    named = re.search(r'^#\$ INCLUDES="-I([^"]+)"', steps.stderr, re.MULTILINE)
    return Path(named[1]) if named else None


def mpi_includes() -> Path | None:
    """The folder of mpi.h, by pkg-config's package for the system's MPI."""
    if not shutil.which("pkg-config"):
        return None
    asked = subprocess.run(["pkg-config", "--variable=includedir", "mpi"], capture_output=True, text=True, check=False)
    return Path(asked.stdout.strip()) if asked.returncode == 0 else None


@functools.cache
def optional_includes() -> dict[str, Path | None]:
    """For each optional library, its include folder if it is installed."""
    wanted = {
        "cuda": (cuda_includes(), "cuda_runtime_api.h"),
        "mpi": (mpi_includes(), "mpi.h"),
        "vma": (CONDA / "include" / "vma", "vk_mem_alloc.h"),
    }
    return {name: folder if folder and (folder / header).is_file() else None for name, (folder, header) in wanted.items()}


def can_compile(text: str) -> bool:
    """Whether the optional libraries that `text` includes are installed."""
    marks = {
        "cuda": ("<cuda", "<scoria/interop/cuda"),
        "mpi": ("<mpi.h>", "<scoria/mpi", "<scoria/detail/mpi/"),
        "vma": ("<vk_mem_alloc.h>", "<scoria/interop/vma"),
    }
    absent = (name for name, folder in optional_includes().items() if folder is None)
    return not any(mark in text for name in absent for mark in marks[name])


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
