"""The LaTeX commands that the parser supports, by name without the backslash."""

from pixeltalk.text.english.normalize.math_symbols import GREEK
from pixeltalk.text.tables import parse_table, parse_word_set

SYMBOLS = (
    {name: letter for letter, name in GREEK.items()}
    | {name.title(): letter.upper() for letter, name in GREEK.items()}
    | {f"var{name}": letter for letter, name in GREEK.items()}
    | parse_table(
        """pm = ±; mp = ∓; times = ×; cdot cdotp bullet = ⋅; ast star = ∗; div = ÷; circ = ∘
        ne neq = ≠; le leq leqslant leqq = ≤; ge geq geqslant geqq = ≥; lt = <; gt = >; ll = ≪
        gg = ≫; nless = ≮; ngtr = ≯; nleq = ≰; ngeq = ≱; approx simeq = ≈; cong = ≅; equiv = ≡
        sim = ∼; propto = ∝; coloneqq triangleq = ≔; in = ∈; notin = ∉; ni = ∋; subset = ⊂
        subseteq = ⊆; subsetneq = ⊊; nsubseteq = ⊈; supset = ⊃; supseteq = ⊇; perp bot = ⊥
        parallel = ∥; nparallel = ∦; mid = ∣; nmid = ∤; cup = ∪; cap = ∩; setminus backslash = ∖
        land wedge = ∧; lor vee = ∨; neg lnot = ¬; oplus = ⊕; otimes = ⊗; odot = ⊙
        to rightarrow longrightarrow rarr = →; gets leftarrow longleftarrow = ←
        mapsto longmapsto = ↦; implies Rightarrow Longrightarrow = ⇒; impliedby Leftarrow = ⇐
        iff Leftrightarrow Longleftrightarrow leftrightarrow = ⇔; rightleftharpoons = ⇌
        therefore = ∴; because = ∵; forall = ∀; exists = ∃; nexists = ∄; partial = ∂; nabla = ∇
        angle measuredangle = ∠; triangle = △; sum = ∑; prod = ∏; int = ∫; iint = ∬; iiint = ∭
        oint = ∮; bigcup = ⋃; bigcap = ⋂; infty infin = ∞; emptyset varnothing = ∅; hbar = ℏ
        aleph = ℵ; ell = l; imath = i; jmath = j; dots ldots cdots dotsc dotsb vdots ddots = …
        prime = ′; degree = °; top intercal = ⊤; dagger = †; colon = :; % = %; $ = $; & = &; # = #
        { lbrace = {; } rbrace = }; lbrack = [; rbrack = ]; langle = ⟨; rangle = ⟩; lfloor = ⌊
        rfloor = ⌋; lceil = ⌈; rceil = ⌉; vert lvert rvert = |; | Vert lVert rVert = ‖
        _ square Box = □; bmod mod = mod; blacksquare qed = ∎; R = ℝ; N = ℕ; Z = ℤ; Q = ℚ; C = ℂ"""
    )
)
NEGATIONS = dict(zip("=<>≤≥≡∈⊂⊆∥∣∃", "≠≮≯≰≱≢∉⊄⊈∦∤∄", strict=True))
NUMBER_SETS = dict(zip("RNZQC", "ℝℕℤℚℂ", strict=True))
# Each command maps to the character that MathML puts over the base.
ACCENTS = parse_table(
    """vec overrightarrow = →; hat widehat = ^; bar overline = ¯; dot = ˙; ddot = ¨
    tilde widetilde = ~; overleftrightarrow = ↔; cancel = /"""
)
FRACTIONS = parse_word_set("frac dfrac tfrac cfrac sfrac nicefrac")
BINOMIALS = parse_word_set("binom dbinom tbinom")
TEXT = parse_word_set("text textrm textit textbf textsf texttt textnormal textup mbox hbox emph")
# These change only the appearance of their argument.
STYLES = parse_word_set(
    """mathbf mathit mathsf mathtt mathcal mathscr mathfrak mathnormal boldsymbol bm pmb boxed
    underline mathop mathbin mathrel mathord smash ensuremath substack"""
)
DELIMITER_SIZES = parse_word_set(
    "left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr bigm"
)
SPACES = parse_word_set(", : ! > / thinspace enspace space") | {";", " ", "\n"}
IGNORED = parse_word_set(
    """displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag hline
    rm bf it cal small large Large strut mathstrut allowbreak"""
)
IGNORED_WITH_ARGUMENT = parse_word_set(
    "label tag hspace vspace phantom hphantom vphantom color textcolor"
)
# The brackets that each environment puts around its table.
ENVIRONMENTS = parse_table(
    "pmatrix = (); bmatrix Bmatrix = []; vmatrix = ||; Vmatrix = ‖‖; cases dcases = {"
) | dict.fromkeys(
    parse_word_set(
        """matrix smallmatrix array aligned align alignat alignedat gather gathered split equation
        eqnarray multline displaymath math"""
    ),
    "",
)
