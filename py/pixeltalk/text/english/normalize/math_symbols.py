"""English names of mathematical symbols, shared by running text and the formula reader."""

from pixeltalk.text.tables import parse_table

GREEK = dict(
    zip(
        "αβγδεζηθικλμνξοπρστυφχψω",
        """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho
        sigma tau upsilon phi chi psi omega""".split(),
        strict=True,
    )
)
RELATIONS = parse_table(
    """≠ = does not equal; ≤ ⩽ ≦ = is less than or equal to; ≥ ⩾ ≧ = is greater than or equal to
    < = is less than; > = is greater than; ≪ = is much less than; ≫ = is much greater than
    ≮ = is not less than; ≯ = is not greater than; ≰ = is not less than or equal to
    ≱ = is not greater than or equal to; ≈ ≃ ≒ = is approximately; ≅ = is congruent to
    ≡ = is equivalent to; ≢ = is not equivalent to; ∼ = is similar to; ∝ = is proportional to
    ≔ ≜ ≝ = is defined as; ∈ ∊ = is in; ∉ = is not in; ∋ = contains; ⊂ ⊆ = is a subset of
    ⊊ = is a proper subset of; ⊄ ⊈ = is not a subset of; ⊃ ⊇ = is a superset of
    ⊥ ⟂ = is perpendicular to; ∥ = is parallel to; ∦ = is not parallel to; ∣ = divides
    ∤ = does not divide; ⇒ ⟹ = implies; ⇐ ⟸ = is implied by; ⇔ ⟺ ↔ ⟷ = if and only if
    → ⟶ = to; ← ⟵ = gets; ↦ ⟼ = maps to; ⇌ ⇄ = is in equilibrium with; ∴ = therefore
    ∵ = because"""
) | {"=": "equals"}
OPERATORS = parse_table(
    """+ = plus; − = minus; ± = plus or minus; ∓ = minus or plus; × ⋅ · ∗ * ∙ = times
    ÷ = divided by; ∩ = intersect; ∪ = union; ∖ = set minus; ∧ = and; ∨ = or; ∘ = composed with
    ⊕ = circle plus; ⊗ = tensor; ⊙ = circle dot"""
)
PREFIXES = parse_table(
    """∀ = for all; ∃ = there exists; ∄ = there is no; ¬ = not; ∂ = partial; ∇ = del
    ∠ ∡ = angle; △ = triangle; √ = the square root of; ∛ = the cube root of
    ∜ = the fourth root of"""
)
LARGE_OPERATORS = parse_table(
    """∑ = the sum; ∏ = the product; ∫ = the integral; ∬ = the double integral
    ∭ = the triple integral; ∮ = the contour integral; ⋃ = the union; ⋂ = the intersection"""
)
CONSTANTS = parse_table(
    """∞ = infinity; ∅ = the empty set; ℝ = the real numbers; ℕ = the natural numbers
    ℤ = the integers; ℚ = the rational numbers; ℂ = the complex numbers; ℏ = h bar; ℵ = aleph
    … ⋯ ⋮ ⋱ = dot dot dot; ∎ = Q E D"""
)
