"""Floats as whole numbers times a power of two, in which arithmetic is exact on any machine."""

import math

from .floats import BITS, INF

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# A float of 30 bits is worked on as one of 32, and may have digits in all of its 24 places.
PLACES = max(BITS, 24)
LARGEST_EXPONENT = 1024 if BITS > 24 else 128
DIGITS = 20  # seventeen would do if they were rounded, but these are cut off
MAX_DECIMAL_EXPONENT = 1000


def as_whole(x: float) -> "tuple[int, int]":
    """n and e with x = n 2^e."""
    fraction, exponent = math.frexp(x)
    return int(math.ldexp(fraction, PLACES)), exponent - PLACES


def as_float(n: int, e: int) -> float:
    """The float nearest to n 2^e. A tie goes to the even one."""
    size = abs(n)
    length = len(bin(size)) - 2
    extra = max(length - PLACES, 0)
    kept, lost, half = size >> extra, size % (1 << extra), (1 << extra) >> 1
    if extra and (lost > half or (lost == half and kept % 2)):
        kept += 1
    is_too_large = size and len(bin(kept)) - 2 + extra + e > LARGEST_EXPONENT
    value = INF if is_too_large else math.ldexp(float(kept), e + extra)
    return -value if n < 0 else value


def whole_dot(u: "Sequence[float]", v: "Sequence[float]") -> float:
    """u·v, exactly and then rounded."""
    total = least = 0
    for a, b in zip(u, v):
        if not math.isfinite(a * b):
            return a * b
        if a and b:
            (a_whole, a_exponent), (b_whole, b_exponent) = as_whole(a), as_whole(b)
            exponent = a_exponent + b_exponent
            if exponent < least:
                total, least = total << (least - exponent), exponent
            total += (a_whole * b_whole) << (exponent - least)
    return as_float(total, least)


def to_decimal(x: float) -> str:
    """Digits from which this machine, and any with more precision, reads x back.

    >>> to_decimal(-0.375), to_decimal(0.1)
    ('-3.75e-1', '1.0000000000000000555e-1')
    """
    if not math.isfinite(x):
        raise ValueError(f"{x} cannot be written")
    if x == 0:
        return "0.0"
    n, e = as_whole(abs(x))
    digits = str(n << e if e >= 0 else n * 5**-e)  # n / 2^k is n 5^k / 10^k
    exponent = len(digits) - 1 + min(e, 0)
    sign = "-" if x < 0 else ""
    return f"{sign}{digits[0]}.{digits[1:DIGITS].rstrip('0') or '0'}e{exponent}"


def from_decimal(text: str) -> float:
    """The float nearest to a number in JSON."""
    parts = text.lower().split("e")
    sides = parts[0].split(".")
    if len(parts) > 2 or len(sides) > 2 or not "".join(sides).lstrip("-").isdigit():
        raise ValueError(f"{text[:40]} is not a number")
    n = int("".join(sides))
    power = (int(parts[1]) if parts[1:] else 0) - len("".join(sides[1:]))
    if abs(power) > MAX_DECIMAL_EXPONENT:
        raise ValueError(f"{text[:40]} is out of range")
    if power >= 0:
        return as_float(n * 10**power, 0)
    shift = 4 * -power + 2 * PLACES  # 2⁴ > 10, so the quotient has digits to spare
    quotient, remainder = divmod(abs(n) << shift, 10**-power)
    size = 2 * quotient + (1 if remainder else 0)  # the last bit tells a tie from a near one
    return as_float(-size if n < 0 else size, -shift - 1)
