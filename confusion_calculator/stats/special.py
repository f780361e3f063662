"""The distributions behind intervals and tests, for shapes from small fractions to 2^53.

All but the normal curve are cases of the beta distribution. A share `x` travels with its complement `y`, so that
neither is found by subtracting. tests/stats/test_special.py holds the results to SciPy and mpmath.
"""

import math
from functools import lru_cache
from statistics import NormalDist

# A shape so large that a beta distribution is a gamma one to the last digit, and Student's t the normal curve.
_ENDLESS = 1e40
# With both shapes this large, the saddlepoint approximation is right to ten digits.
_SADDLEPOINT_FROM = 1e6
# Past these log odds a share is no longer a full float.
_FARTHEST = 700.0
_LOG_ROOT_TAU = math.log(math.tau) / 2


def normal_below(z: float) -> float:
    """P(Z <= z), with full precision far into the lower tail."""
    return math.erfc(-z / math.sqrt(2)) / 2


def normal_quantile(probability: float) -> float:
    """The z that leaves this probability below it."""
    return NormalDist().inv_cdf(probability)


def logit(share: float) -> float:
    """The log odds of a proportion."""
    return math.log(share / (1 - share))


def expit(log_odds: float) -> float:
    """The proportion with these log odds, without overflow."""
    odds = math.exp(-abs(log_odds))
    return (odds if log_odds < 0 else 1.0) / (1 + odds)


def beta_below(a: float, b: float, x: float, y: float) -> float:
    """P(X <= x) for X ~ Beta(a, b), where y = 1 - x. The other tail is `beta_below(b, a, y, x)`."""
    if x <= 0 or y <= 0:
        return float(x > 0)
    a, b = float(a), float(b)
    return math.exp(_log_tail(a, b, float(x), float(y), _log_peak(a, b))[0])


def beta_quantile(a: float, b: float, tail: float, *, upper: bool = False) -> float:
    """The share that leaves `tail` of Beta(a, b) below it or, if `upper`, above it."""
    return expit(-_log_odds_at(b, a, tail) if upper else _log_odds_at(a, b, tail))


def gamma_quantile(shape: float, tail: float, *, upper: bool = False) -> float:
    """The value that leaves `tail` of a gamma distribution of scale 1 below it or, if `upper`, above it."""
    return _ENDLESS * beta_quantile(shape, _ENDLESS, tail, upper=upper)


def f_above(value: float, top: float, bottom: float) -> float:
    """P(F > value) on `top` and `bottom` degrees of freedom. `bottom` may be infinite."""
    bottom = min(bottom, _ENDLESS)
    odds = value * top / bottom
    return beta_below(bottom / 2, top / 2, 1 / (1 + odds), odds / (1 + odds)) if odds > 0 else 1.0


def t_above(t: float, degrees_of_freedom: float) -> float:
    """P(T > t) for Student's t. The degrees of freedom may be fractional or infinite."""
    beyond = f_above(t * t, 1, degrees_of_freedom) / 2
    return beyond if t > 0 else 1 - beyond


def t_quantile(tail: float, degrees_of_freedom: float) -> float:
    """The t that leaves `tail` above it: 2.228 for 0.025 on 10 degrees of freedom."""
    if tail >= 0.5:
        return -t_quantile(1 - tail, degrees_of_freedom) if tail > 0.5 else 0.0
    degrees_of_freedom = min(degrees_of_freedom, _ENDLESS)
    return math.sqrt(degrees_of_freedom) * math.exp(-_log_odds_at(degrees_of_freedom / 2, 0.5, 2 * tail) / 2)


def _stirling_error(n: float) -> float:
    """What Stirling's formula leaves out of log Γ(n)."""
    if n < 20:
        return math.lgamma(n) - (n - 0.5) * math.log(n) + n - _LOG_ROOT_TAU
    small = 1 / (n * n)
    return (1 / 12 - (1 / 360 - (1 / 1260 - small / 1680) * small) * small) / n


def _log_peak(a: float, b: float) -> float:
    """The log of the highest density of the log odds, which is at the mean (Loader 2000)."""
    errors = _stirling_error(a + b) - _stirling_error(a) - _stirling_error(b)
    return math.log(a * b / (a + b)) / 2 - _LOG_ROOT_TAU + errors


def _deviance(count: float, expected: float, gap: float) -> float:
    """count × log(count / expected) - gap, where gap = count - expected, by a series where the two would cancel."""
    v = gap / (count + expected)
    if abs(v) > 0.02:
        return count * (math.log(count) - math.log(expected) if abs(v) > 0.9 else 2 * math.atanh(v)) - gap
    square = v * v
    return v * (gap + 2 * count * square * (1 / 3 + square * (1 / 5 + square * (1 / 7 + square / 9))))


def _log_tail(a: float, b: float, x: float, y: float, log_peak: float) -> tuple[float, float]:
    """The logs of P(X <= x) and of the density of the log odds at x."""
    total, gap = a + b, a * y - b * x
    drop = _deviance(a, total * x, gap) + _deviance(b, total * y, -gap)
    log_density = log_peak - drop
    # Far from the mean the fraction is short whatever the shapes.
    if drop < 50 and min(a, b) >= _SADDLEPOINT_FROM:
        # Barndorff-Nielsen's r*, and its limit at the mean.
        root, spread = math.copysign(math.sqrt(2 * drop), gap), math.sqrt(a * b / total)
        shift = math.log(gap / spread / root) / root if abs(root) > 1e-4 else (a - b) / (3 * total * spread)
        return math.log(normal_below(-root - shift)), log_density
    if gap > x - y:
        return log_density - math.log(_fraction(a, b, x, y, gap)), log_density
    above = math.exp(log_density) / _fraction(b, a, y, x, -gap)
    return math.log1p(-min(above, 1 - 2**-53)), log_density


def _fraction(a: float, b: float, x: float, y: float, gap: float) -> float:
    """The density over the lower tail, as DiDonato and Morris's (1992) continued fraction, by Lentz's method."""
    gap, total, stride = gap + 1.0, a + b, 1.0 + y
    value = upper = a * gap / (a + 1.0)
    lower, change, m = 0.0, 0.0, 0.0
    while abs(change - 1.0) > 1e-13:
        rise = (a + m) * (total + m) * x
        m += 1.0
        odd = a + m + m - 1.0
        shared = m * (b - m) * x / odd
        above, beside = rise * shared / odd, m + shared + (a + m) * (gap + m * stride) / (odd + 2.0)
        lower, upper = 1.0 / (beside + above * lower), beside + above / upper
        change = upper * lower
        value *= change
    return value


# A report asks for each limit again for the complement, and small counts recur from class to class.
@lru_cache(maxsize=4096)
def _log_odds_at(a: float, b: float, tail: float) -> float:
    """The log odds that leave `tail` of Beta(a, b) below them.

    The log of the tail is concave in the log odds, so Newton's method converges from anywhere. Near the root,
    Halley's correction triples the digits at each step.
    """
    if tail > 0.5:
        return -_log_odds_at(b, a, 1 - tail)
    if tail <= 0:
        return -math.inf
    a, b = float(a), float(b)
    log_peak, wanted = _log_peak(a, b), math.log(tail)
    at = min(max(_first_guess(a, b, tail, log_peak), -_FARTHEST), _FARTHEST)
    for _ in range(200):
        x, y = expit(at), expit(-at)
        log_tail, log_density = _log_tail(a, b, x, y, log_peak)
        derivative = math.exp(log_density - log_tail)
        step = (wanted - log_tail) / derivative
        bend = step * (a * y - b * x - derivative) / 2
        at += step / (1 + bend) if abs(bend) < 0.5 else step
        if abs(at) > _FARTHEST or max(abs(wanted - log_tail), abs(bend)) < 2e-4:
            return at
    raise ArithmeticError(f"No quantile was found for Beta({a}, {b}) at {tail}")


def _first_guess(a: float, b: float, tail: float, log_peak: float) -> float:
    """The log odds from which `_log_odds_at` starts its search."""
    # The tail is at most x^a / (a B(a, b)), which bounds the root from below and is close for a small shape.
    log_beta = -a * math.log1p(b / a) - b * math.log1p(a / b) - log_peak
    floor = (math.log(tail) + math.log(a) + log_beta) / a
    if min(a, b) < 1 or tail < 1e-20:
        # The odds are a ratio of two gamma variables, each taken at Chernoff's bound.
        depth = -math.log(tail)
        top, bottom = math.log(a) - math.sqrt(2 * depth / a) - depth / a, b + depth + math.sqrt(2 * b * depth)
        return max(floor, top - math.log(bottom))
    # Abramowitz and Stegun 26.5.22.
    z, first, second = -normal_quantile(tail), 1 / (2 * a - 1), 1 / (2 * b - 1)
    mean, excess = 2 / (first + second), (z * z - 3) / 6
    reach = z * math.sqrt(mean + excess) / mean - (second - first) * (excess + 5 / 6 - 2 / (3 * mean))
    return max(floor, math.log(a / b) - 2 * reach)
