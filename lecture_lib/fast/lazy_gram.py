"""A signed Gram matrix that is too large to hold."""

from functools import lru_cache

import numpy as np

from .. import own_kernels
from ..checks import Array, Rows
from ..kernels import Kernel
from ..solver.gram_blocks import ALL, gram_blocks

_KEPT_VALUES = 16_000_000  # 128 MB
_BLOCK = 64  # rows


class LazyGram:
    """Stands for one sample's Q, of shape (1, n, n). It computes rows on demand, and keeps the latest."""

    __array_ufunc__ = None  # so that NumPy leaves `alpha @ Q` to __rmatmul__

    def __init__(self, kernel: Kernel, X: Array, y: Array) -> None:
        self.shape = 1, len(y), len(y)
        own_kernels.spot_check(kernel, X)
        whole_rows = gram_blocks(kernel, X)(ALL)
        self._row = lru_cache(_KEPT_VALUES // len(y) + 1)(lambda i: whole_rows([i]) * (y[i] * y))

    def __getitem__(self, index: tuple[object, Rows]) -> Array:
        """Q[0, rows]"""
        return np.concatenate([self._row(i) for i in index[1].tolist()])

    def __rmatmul__(self, alpha: Array) -> Array:
        product, support = np.zeros_like(alpha), np.flatnonzero(alpha.any(axis=(0, 1)))
        for start in range(0, len(support), _BLOCK):
            block = support[start : start + _BLOCK]
            product += alpha[:, :, block] @ self[0, block]
        return product
