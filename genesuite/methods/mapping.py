"""How a method lets its caller share work among cores."""

from collections.abc import Callable, Iterable
from typing import Any

Mapper = Callable[[Callable[[Any], Any], list[Any]], Iterable[Any]]  # `map`, or one with workers
