"""English words for the functions, accents and brackets of a formula."""

from pixeltalk.text.english.normalize.math_symbols import OPERATORS, RELATIONS
from pixeltalk.text.tables import parse_table

_SEPARATORS = dict.fromkeys(",;.", ",") | parse_table(
    "| = given; / = over; : = to; mod = mod; comma = comma; in = in"
)
INFIXES = RELATIONS | OPERATORS | _SEPARATORS
FUNCTIONS = parse_table(
    """sin = sine; cos = cosine; tan = tangent; cot = cotangent; sec = secant; csc cosec = cosecant
    arcsin = arc sine; arccos = arc cosine; arctan = arc tangent; sinh = hyperbolic sine
    cosh = hyperbolic cosine; tanh = hyperbolic tangent; coth = hyperbolic cotangent; log lg = log
    ln = the natural log; exp = the exponential; det = the determinant; dim = the dimension
    ker = the kernel; deg = the degree; arg = the argument; gcd = the greatest common divisor
    lcm = the least common multiple; Pr = the probability; Re ℜ = the real part
    Im ℑ = the imaginary part; tr Tr = the trace; Var = the variance; Cov = the covariance
    sgn = the sign; rank = the rank; span = the span"""
)
# Their subscript is a condition.
LIMITS = parse_table(
    """lim = the limit; limsup = the limit superior; liminf = the limit inferior; max = the maximum
    min = the minimum; sup = the supremum; inf = the infimum; argmax = the arg max
    argmin = the arg min"""
)
ACCENT_TEMPLATES = parse_table(
    """→ \u20d7 = vector {}; ^ ˆ \u0302 = {} hat; ¯ ‾ ― _ \u0304 \u0305 = {} bar; ˙ \u0307 = {} dot
    ¨ \u0308 = {} double dot; ~ ˜ ∼ \u0303 = {} tilde; ↔ = line {}; / = {} cancelled ,"""
)
ENCLOSURES = parse_table(
    """|| = the absolute value of; ‖‖ = the norm of; ⌊⌋ = the floor of; ⌈⌉ = the ceiling of"""
)
SUFFIXES = parse_table(
    """! = factorial; % = percent; ° = degrees; ′ = prime; ″ = double prime; ‴ = triple prime"""
)
SUPERSCRIPT_NAMES = SUFFIXES | parse_table(
    """2 = squared; 3 = cubed; ∘ = degrees; ′′ = double prime; ′′′ = triple prime; ∗ * = star
    ⊤ = transpose; † = dagger; + = plus; − = minus; ⊥ = perp"""
)
