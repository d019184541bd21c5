"""Python values, checked and put as the native module takes them."""

import math
import numbers
import operator
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import SupportsIndex, TypeAlias, TypedDict

from . import _native
from ._errors import InputError

Position: TypeAlias = SupportsIndex | str | Iterable["Position"]
"""Numbers, tuples of them for a sum, or a text as the command line takes it."""

Param: TypeAlias = SupportsIndex | str | Iterable[SupportsIndex]
"""A number, a finite set, or an expression of the rule language."""

MOST_ITEMS = 1 << 20


class Limits(TypedDict, total=False):
    """The keywords that every long call takes."""

    time_limit: float | None
    """Seconds; `math.inf` for no limit. The default is that of the command."""
    memory_limit: int | str | None
    """Bytes, or a size such as "500M". The default is 4G."""
    threads: int | None
    """The default is one for each core."""


def budget(limits: Limits, seconds: float) -> _native.Limits:
    """The limits of a call that takes at most `seconds` by default."""
    if unknown := limits.keys() - Limits.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    time, memory, threads = limits.get("time_limit"), limits.get("memory_limit"), limits.get("threads")
    if time is not None:
        if isinstance(time, bool) or not isinstance(time, numbers.Real):
            raise TypeError(f"`time_limit` must be a number of seconds, not {type(time).__name__}")
        if math.isnan(time) or time <= 0:
            raise InputError("`time_limit` must be a positive number of seconds")
    if threads is not None and not 1 <= whole("`threads`", threads) <= 1024:
        raise InputError("`threads` must be from 1 to 1024")
    return _native.Limits(time or seconds, 4 << 30 if memory is None else _bytes(memory), threads or 0)


def _bytes(size: int | str) -> int:
    if isinstance(size, str):
        size = _native.size(size) or 0
    if whole("`memory_limit`", size) < 1024:
        raise InputError('`memory_limit` must be at least 1024 bytes, or a size such as "500M" or "4G"')
    return min(size, 1 << 62)


def whole(what: str, number: object) -> int:
    """An integer of any size, NumPy's included. A float would have been rounded already, so it is refused."""
    if isinstance(number, bool) or not isinstance(number, SupportsIndex):
        raise TypeError(f"{what} must be an integer, not {type(number).__name__}")
    return operator.index(number)


def natural(what: str, number: object) -> int:
    """An integer of any size that is not negative."""
    if (value := whole(what, number)) < 0:
        raise InputError(f"{what} cannot be negative")
    return value


def bound(what: str, number: object) -> int:
    """A natural number that must fit a machine word."""
    if (value := natural(what, number)) >= 1 << 62:
        raise InputError(f"{what} must be below 2**62")
    return value


def optional_bound(what: str, number: object) -> int | None:
    """A `bound`, or None."""
    return None if number is None else bound(what, number)


def is_collection(value: object) -> bool:
    """Whether the value stands for its items. A NumPy array is iterable and claims to be an index too."""
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | bytearray | Mapping)


def items(value: object) -> list[object]:
    """The items of a collection, which may be endless by mistake, or else the value alone."""
    if not isinstance(value, Iterable) or not is_collection(value):
        return [value]
    found = list(islice(value, MOST_ITEMS + 1))
    if len(found) > MOST_ITEMS:
        raise InputError(f"at most {MOST_ITEMS} values can be given at once")
    return found


def texts(what: str, value: str | Iterable[str]) -> list[str]:
    """One string or several."""
    found = items(value)
    for item in found:
        if not isinstance(item, str):
            raise TypeError(f"{what} must be given as str, not {type(item).__name__}")
    return [str(item) for item in found]


def position(given: object) -> str | list[int]:
    """The text of a position, or its numbers."""
    parts = items(given)
    if len(parts) == 1 and isinstance(parts[0], str):
        return parts[0]
    if len(parts) == 1 and is_collection(parts[0]):
        return position(parts[0])
    if any(isinstance(part, set | frozenset) for part in [given, *parts]):
        raise TypeError("a set has no order, so it cannot be a position")
    if parts and all(map(is_collection, parts)):
        # As text, so that a part of the wrong length is refused and not joined to its neighbour.
        return "+".join(f"({_joined('a coordinate', items(part))})" for part in parts)
    return [whole("a coordinate", part) for part in parts]


def _joined(what: str, values: Iterable[object]) -> str:
    return ",".join(_native.decimal(whole(what, value)) for value in values)


def param(name: str, value: object) -> str:
    """The value of a param, as the rule language writes it."""
    if isinstance(value, str):
        return value
    if is_collection(value):
        what = f"a member of the param `{name}`"
        return "{" + _joined(what, sorted(whole(what, member) for member in items(value))) + "}"
    return _native.decimal(whole(f"the param `{name}`", value))
