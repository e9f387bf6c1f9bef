"""Bounded arithmetic on the vectors of `simd`, for the operators.

The logarithm and the exponential are short series, so that their values do not depend on the CPU.
"""

import math
from typing import Any

Vector = Any  # a `simd.Vector`. Importing that would load numba wherever a formula is only read.

# Every terminal, number and operation is bounded: below FLOOR it is 0, above CEILING it is CEILING.
FLOOR = 1e-18
CEILING = 1e9


def capped(x: Vector) -> Vector:
    return x.where("<", CEILING, x, CEILING)


def bound(x: Vector) -> Vector:
    x = capped(x)
    return x.where("<", FLOOR, 0.0, x)


def polynomial(x: Vector, coefficients: list[float]) -> Vector:
    total = x * coefficients[-1]
    for coefficient in coefficients[-2:0:-1]:
        total = (total + coefficient) * x
    return total + coefficients[0]


def split_exponent(x: Vector) -> tuple[Vector, Vector]:
    """e and m with x = m * 2**e, and m between the square roots of 1/2 and 2."""
    bits = x.as_bits()
    exponent = bits.apply("sub", 0x3F3504F3).apply("ashr", 23)
    mantissa = bits.apply("sub", exponent.apply("shl", 23))
    return exponent.as_number(), mantissa.from_bits()


def logarithm(exponent: Vector, excess: Vector) -> Vector:
    """ln((1 + excess) * 2**exponent), by the series of 2 artanh."""
    s = excess / (excess + 2.0)
    return s * polynomial(s * s, [2 / k for k in (1, 3, 5, 7, 9)]) + exponent * math.log(2)


def log1p(x: Vector) -> Vector:
    exponent, mantissa = split_exponent(x + 1.0)
    return logarithm(exponent, exponent.where("==", 0.0, x, mantissa - 1.0))


def exp(x: Vector) -> Vector:
    """Clamped to just outside the range that `bound` keeps."""
    x = x.where("<", 21.0, x, 21.0)
    x = x.where(">", -42.0, x, -42.0)
    rounder = 1.5 * 2**23  # adding it leaves the nearest integer in the low bits
    shifted = x * (1 / math.log(2)) + rounder
    rest = x - (shifted - rounder) * math.log(2)
    series = polynomial(rest, [1 / math.factorial(k) for k in range(7)])
    doublings = shifted.as_bits().apply("shl", 23)
    return series.as_bits().apply("add", doublings).from_bits()


def raised(base: Vector, power: Vector) -> Vector:
    exponent, mantissa = split_exponent(base)
    # So low a logarithm of 0 makes 0 ** 0 one, and 0 to the smallest positive power zero.
    return exp(base.where(">", 0.0, logarithm(exponent, mantissa - 1.0), -1e21) * power)
