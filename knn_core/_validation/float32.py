"""Convert float32 to float64 by decimal value, so that 0.1 becomes 0.1 and not 0.10000000149."""

import numpy as np
from numpy.typing import NDArray

from knn_core._arrays import FloatArray
from knn_core._search.batching import generate_batches
from knn_core._search.parallel import map_in_threads

MANTISSA_BITS = 23
BATCH_ELEMENTS = 32_768  # the temporaries of one batch fit in the CPU cache
NANOSECONDS_PER_ELEMENT = 5

_SPACINGS = 2.0 ** (np.arange(256).clip(min=1) - 127 - MANTISSA_BITS)
# Indexed by the sign and exponent bits: the reciprocal of the finest decimal step that float32 resolves there.
DECIMAL_SCALES = np.tile(10.0 ** -np.ceil(np.log10(_SPACINGS)), 2)


def convert_float32(values: NDArray[np.float32]) -> FloatArray:
    """Return `values` as float64. A value that float32 cannot distinguish from a short decimal becomes that decimal.

    Formatting each value as text would recover the same decimals, at about 50 times the cost.
    """
    if values.flags.f_contiguous and not values.flags.c_contiguous:
        return convert_float32(values.T).T
    source, result = values.ravel(), np.empty(values.size)
    batches = generate_batches(values.size, 1, BATCH_ELEMENTS)

    def convert_batches(selection: slice) -> None:
        for batch in batches[selection]:
            _convert_batch(source[batch], result[batch])

    map_in_threads(convert_batches, len(batches), item_cost=NANOSECONDS_PER_ELEMENT * min(values.size, BATCH_ELEMENTS))
    return result.reshape(values.shape)


def _convert_batch(source: NDArray[np.float32], result: FloatArray) -> None:
    result[:] = source
    if (np.rint(source) == source).all() and np.abs(source).max() <= 2**MANTISSA_BITS:
        return  # small integers, such as pixels, are already exact
    scales = DECIMAL_SCALES.take(source.view(np.uint32) >> MANTISSA_BITS)
    decimals = result * scales
    np.rint(decimals, out=decimals)
    decimals /= scales
    with np.errstate(over="ignore"):
        is_decimal = decimals.astype(np.float32) == source
    # result[is_decimal] = decimals[is_decimal], computed on the bits because a masked copy is several times slower.
    result_bits, corrections = result.view(np.int64), decimals.view(np.int64)
    corrections -= result_bits
    corrections *= is_decimal
    result_bits += corrections
