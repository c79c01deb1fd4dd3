"""Kernels are the loops that run for every article, in the part of Python that numba compiles.

Compiling takes a while, once for each install, so until then a small job runs the same functions
uncompiled. Both ways give the same result to the last bit, as long as a kernel keeps these rules:

- It works in the arrays that it is given, and returns none. It indexes them as `rows[i][j]`, and
  only reads slices.
- Its floats have 64 bits, its integers never overflow, and it never divides by zero.
- It writes a whole power as a product, since the compiler would, and `pow` rounds otherwise.

Only uncompiled kernels check their indexes. numba compiles a kernel again for each width of integer
that it is passed, so a number that reaches a large one is stored in 64 bits.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, reduce
from operator import mul
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

from newsfold.kernels.machine_code import MachineCode

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])
Others = ParamSpec("Others")

# A process gives each kernel at most so many articles uncompiled.
UNCOMPILED_ARTICLES = 300

_insisting: ContextVar[bool | None] = ContextVar("compiled", default=None)


def kernel(function: Function) -> Function:
    """Marks a kernel that other kernels call. It is compiled as a part of them."""
    function.is_kernel = True  # type: ignore[attr-defined]
    return function


def prefetch(array: Array, index: int) -> None:
    """Have the processor fetch an item while the kernel goes on. Any index is harmless."""


class OuterKernel(Generic[Others]):
    """A kernel that Python calls. Its first argument is the number of articles that it handles.

    The others are integers, contiguous arrays and named tuples of these, always of the same types.
    """

    def __init__(self, function: Callable[Concatenate[int, Others], int]) -> None:
        self.function: Callable[..., int] = function
        self._code: MachineCode | None = None
        self._articles = 0
        self._lock = threading.Lock()

    def __call__(self, articles: int, /, *others: Others.args, **_: Others.kwargs) -> int:
        arguments, insisted = (articles, *others), _insisting.get()
        if insisted is not False:
            with self._lock:
                self._articles += articles
                self._code = self._code or MachineCode.from_disk(self.function, arguments)
                if not self._code and (insisted or self._articles > UNCOMPILED_ARTICLES):
                    self._code = MachineCode.compile(self.function, arguments)
            if self._code:
                return self._code.run(arguments)
        return self.function(*map(_as_python, arguments))


@contextmanager
def insisting(*, compiled: bool) -> Iterator[None]:
    """Run this thread's kernels that way, whatever the size of the job."""
    before = _insisting.set(compiled)
    try:
        yield
    finally:
        _insisting.reset(before)


@cache
def _c_type(dtype: np.dtype[Any]) -> Any:
    return np.ctypeslib.as_ctypes_type(dtype)


def _as_python(argument: Any) -> Any:
    """The same memory through ctypes, whose items are Python's own numbers and quick to reach."""
    if isinstance(argument, tuple):
        return type(argument)(*map(_as_python, argument))
    if isinstance(argument, np.ndarray):
        return reduce(mul, argument.shape[::-1], _c_type(argument.dtype)).from_buffer(argument)
    return argument
