"""Categories of HTML elements."""

HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
CELLS = frozenset(("td", "th"))
BLOCKS = HEADINGS | frozenset(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form header hgroup hr html legend li main menu nav ol p pre section "
    "summary table tbody tfoot thead tr ul".split()
)
VOID = frozenset("area base br col embed hr img input link meta param source track wbr".split())
UNSPOKEN = frozenset(
    "annotation annotation-xml audio canvas datalist desc iframe metadata noembed noscript rp rt "
    "script select style template title video".split()
)
HIDING_STYLE = r"(?i)(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)"
