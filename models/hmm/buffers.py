"""A pool of large arrays, so that each forward step reuses memory instead of allocating it."""

import functools
import math
import weakref
from collections import deque

import numpy as np

from .topology import Array

_LEAST_SIZE = 8192
"""The allocator keeps smaller blocks itself. Larger ones it may hand back to the system."""
_MOST_SPARES = 8


def borrow(*shape: int) -> Array:
    """As `np.empty`, without fetching fresh pages, which would take a quarter of each step."""
    size = math.prod(shape)
    if size < _LEAST_SIZE:
        return np.empty(shape)
    spares = _spares(size)
    try:
        memory = spares.pop()
    except IndexError:
        memory = np.empty(size).data
    # Every view of `whole` refers to it, so it lasts as long as any part of the memory is in use.
    whole = np.frombuffer(memory)
    weakref.finalize(whole, spares.append, memory).atexit = False
    return whole.reshape(shape)


@functools.lru_cache(maxsize=12)
def _spares(size: int) -> deque[memoryview]:
    return deque(maxlen=_MOST_SPARES)
