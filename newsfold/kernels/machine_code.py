"""Keeps a compiled kernel on disk, and runs it from there.

numba has a cache of its own, but loading numba takes longer than clustering ten thousand articles,
and its cache misses a change to a constant or to a kernel in another file.
"""

import ctypes
import logging
import os
import pickle
import subprocess
import sys
from array import array
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any, NamedTuple, Self

import numpy as np
from llvmlite import __version__ as llvmlite_version
from llvmlite import binding as llvm
from platformdirs import user_cache_path

ENTRY = "newsfold_kernel"
# The first that can be written is used.
FOLDERS = Path(__file__).with_name("__pycache__"), user_cache_path("newsfold")

_CHECKSUM_BYTES = sha256().digest_size

logger = logging.getLogger(__name__)


class Job(NamedTuple):
    module: str
    name: str
    arguments: tuple[Any, ...]  # only their types matter


class MachineCode:
    def __init__(self, code: bytes, arguments: tuple[Any, ...]) -> None:
        self._types = _flattened(arguments)[1]
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        address = self._engine.get_function_address(ENTRY)
        self._entry = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p)(address)

    @classmethod
    def from_disk(cls, function: Callable[..., int], arguments: tuple[Any, ...]) -> Self | None:
        name = _file_name(function, arguments)
        for folder in FOLDERS:
            with suppress(OSError):
                kept = (folder / name).read_bytes()
                checksum, code = kept[:_CHECKSUM_BYTES], kept[_CHECKSUM_BYTES:]
                if checksum == sha256(code).digest():
                    return cls(code, arguments)
        return None

    @classmethod
    def compile(cls, function: Callable[..., int], arguments: tuple[Any, ...]) -> Self:
        """An account that can write to neither folder compiles at each start."""
        _say_why_it_waits()
        code = _compile(Job(function.__module__, function.__name__, _emptied(arguments)))
        for folder in FOLDERS:
            with suppress(OSError):
                _keep(sha256(code).digest() + code, folder / _file_name(function, arguments))
                break
        return cls(code, arguments)

    def run(self, arguments: tuple[Any, ...]) -> int:
        words, types = _flattened(arguments)
        if types != self._types:
            raise TypeError("A kernel was called with other types than it was compiled for.")
        result, exception = ctypes.c_int64(), ctypes.c_void_p()
        block = array("q", [ctypes.addressof(result), ctypes.addressof(exception), *words])
        if self._entry(block.buffer_info()[0]):
            raise RuntimeError("A kernel failed. Run it uncompiled to see why.")
        return result.value


def target_machine() -> llvm.TargetMachine:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(*_processor(), opt=3, jit=True)


@cache
def _processor() -> tuple[str, str]:
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


@cache
def _say_why_it_waits() -> None:
    logger.warning("Compiling Newsfold's loops. It takes about half a minute, once per install.")


def _compile(job: Job) -> bytes:
    # numba would optimise each inner kernel again within each of its callers.
    settings = {"NUMBA_OPT": "0", "NUMBA_DISABLE_JIT": "0", "PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run(
        [sys.executable, "-P", "-m", "newsfold.kernels.compiling"],
        input=pickle.dumps(job),
        env=os.environ | settings,
        capture_output=True,
    )
    if done.returncode:
        raise RuntimeError(f"{job.name} did not compile.\n{done.stderr.decode(errors='replace')}")
    return done.stdout


def _emptied(argument: Any) -> Any:
    if isinstance(argument, tuple):
        return getattr(argument, "_make", tuple)(map(_emptied, argument))
    return argument[:0].copy() if isinstance(argument, np.ndarray) else argument


def _flattened(arguments: tuple[Any, ...]) -> tuple[list[int], list[Any]]:
    """The words that numba's calling convention makes of the arguments, and their types."""
    words: list[int] = []
    types: list[Any] = []
    for each in arguments:
        if isinstance(each, tuple):
            inner_words, inner_types = _flattened(each)
            words += inner_words
            types.append((each._fields, inner_types))  # type: ignore[attr-defined]
        elif isinstance(each, np.ndarray):
            # The two zeros stand for its owners, which a kernel has no use for.
            words += 0, 0, each.size, each.itemsize, each.ctypes.data, *each.shape, *each.strides
            types.append((each.dtype, each.ndim, each.flags.c_contiguous))
        else:
            words.append(each)
            types.append(int)
    return words, types


def _file_name(function: Callable[..., int], arguments: tuple[Any, ...]) -> str:
    """It changes with all that the machine code depends on."""
    sources = [
        (each.__code__.co_code, each.__code__.co_names, _constants(each))
        for each in used_by(function)
    ]
    compiler = Path(__file__).with_name("compiling.py").read_bytes(), llvmlite_version
    facts = sources, _flattened(arguments)[1], compiler, llvm.get_process_triple(), _processor()
    return f"{function.__name__}-{sha256(repr(facts).encode()).hexdigest()[:24]}.bin"


def used_by(function: Callable[..., Any]) -> list[Callable[..., Any]]:
    """The kernel and all that it calls, in a fixed order."""
    found = [function]
    for caller in found:
        named = (each for each in _globals_of(caller) if getattr(each, "is_kernel", False))
        found += [each for each in named if each not in found]
    return found


def _constants(function: Callable[..., Any]) -> list[Any]:
    values = *function.__code__.co_consts, *_globals_of(function)
    return [each for each in values if not (callable(each) or isinstance(each, ModuleType | str))]


def _globals_of(function: Callable[..., Any]) -> Iterator[Any]:
    return map(function.__globals__.get, function.__code__.co_names)


def _keep(contents: bytes, path: Path) -> None:
    """Another process may be reading it, so it appears whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(contents)
        draft.replace(path)
