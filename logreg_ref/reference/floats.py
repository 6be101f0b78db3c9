"""What this machine's floats can do. Every tolerance is derived from these."""

# Measured, because many microcontrollers have 24 bits of precision where a PC has 53.
BITS = next(n for n in range(1, 200) if 1.0 + 0.5**n == 1.0)
EPS = 0.5 ** (BITS - 1)  # the gap between 1 and the next float
INF = float("inf")

# Solving H d = -g magnifies rounding errors by 1 / (H's least eigenvalue), once H is scaled to
# have ones on its diagonal. At this eigenvalue, half of the digits are lost.
MIN_EIGENVALUE = EPS**0.5
