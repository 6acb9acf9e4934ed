"""Names for the array types that cross module borders."""

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Bases = NDArray[np.uint8]
Codes = NDArray[np.uint32]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
