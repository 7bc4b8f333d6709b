"""Amounts of money, with the currency's sign or code before or after them."""

import re

from pixeltalk.text.english.normalize import numerals
from pixeltalk.text.english.normalize.clause import Clause, Match, Reading, Span, rule
from pixeltalk.text.english.normalize.context import LABELS, is_attributive, is_name
from pixeltalk.text.tables import parse_table

# The major unit, then the minor unit. "*" marks the position of the plural suffix.
CURRENCIES = parse_table(
    """$ = dollar*, cent*; US$ USD = U S dollar*, cent*; C$ CA$ CAD = canadian dollar*, cent*
    A$ AU$ AUD = australian dollar*, cent*; NZ$ NZD = new zealand dollar*, cent*
    HK$ HKD = hong kong dollar*, cent*; S$ SGD = singapore dollar*, cent*
    NT$ TWD = taiwan dollar*, cent*; MX$ MXN = mexican peso*, centavo*; R$ BRL = reais, centavo*
    € EUR = euro*, cent*; £ GBP ₤ = pound*, penny*; ¥ JPY JP¥ = yen; CNY RMB CN¥ = yuan
    ₹ INR Rs ₨ = rupee*, paise; ₩ KRW = won; ₽ RUB = ruble*, kopek*; CHF = swiss franc*, centime*
    SEK = swedish kronor; NOK = norwegian kroner; DKK = danish kroner; PLN = zloty; ZAR = rand
    CZK = czech koruna; HUF = forint*; AED = dirham*; IDR = rupiah; ₺ = lira; ₪ ILS = shekel*
    ₫ VND = dong; ₱ = peso*, centavo*; ฿ THB = baht; ₴ UAH = hryvnia*; ₦ NGN = naira; ₣ = franc*
    ₿ BTC = bitcoin; ETH = ether; ¢ = cent*; ₡ = colones; ₵ = cedi*; ₸ = tenge; ₼ = manat"""
)
SIGNS = "".join(sign for sign in CURRENCIES if len(sign) == 1)
_MAGNITUDES = parse_table(
    """k = thousand; m mm mn mil mln = million; b bn bil bln = billion; t tn trn = trillion
    cr = crore"""
)
_CURRENCY = rf"(?:[A-Z]{{1,2}}[$¥]|[{SIGNS}]|[A-Z]{{3}}(?![A-Za-z])|Rs\b)"
_MAGNITUDE = rf"(?:[ -]?{numerals.SCALE}| ?(?i:{'|'.join(_MAGNITUDES)})(?!-[A-Za-z]{{5}}|'))\b"
# Includes the European forms "3,50" and "1.234,50".
_AMOUNT = rf"(?:\d{{1,3}}(?:\.\d{{3}})*,\d\d(?!,?\d)|{numerals.NUMBER})"


def get_currency_name(currency: str, singular: bool = False) -> str:
    return _inflect_name(CURRENCIES[currency].split(", ")[0], singular)


def _inflect_name(name: str, singular: bool) -> str:
    return name.replace("*", "") if singular else name.replace("penny*", "pence").replace("*", "s")


def _normalize_amount(amount: str) -> str:
    if re.search(r",\d\d$", amount):
        return amount.replace(".", "").replace(",", ".")
    return numerals.strip_separators(amount)


def _verbalize_amount(amount: str, magnitude: str | None) -> str:
    name = (magnitude or "").strip(" -").lower()
    return f"{numerals.verbalize_decimal(_normalize_amount(amount))} {_MAGNITUDES.get(name, name)}"


def _verbalize_price(amount: str, magnitude: str | None, currency: str, singular: bool) -> str:
    _, *minor = CURRENCIES[currency].split(", ")
    whole, _, fraction = _normalize_amount(amount).partition(".")
    fraction = fraction.rstrip("0")
    if magnitude or len(fraction) > 2 or (fraction and not minor):
        return f"{_verbalize_amount(amount, magnitude)} {get_currency_name(currency, singular)}"
    units, cents = int(whole or 0), int(fraction.ljust(2, "0"))
    parts = []
    if units or not cents:
        name = get_currency_name(currency, singular or units == 1)
        parts.append(f"{numerals.verbalize_cardinal(units)} {name}")
    if cents:
        name = _inflect_name(minor[0], singular or cents == 1)
        parts.append(f"{numerals.verbalize_cardinal(cents)} {name}")
    return (" " if singular else " and ").join(parts)


@rule(
    rf"(?P<currency>{_CURRENCY})(?:(?<=Rs)\.| ?(?<=[A-Z]{{3}} )\$)? ?(?P<minus>[-−])?"
    rf"(?P<amount>{_AMOUNT})(?P<magnitude>{_MAGNITUDE})?"
    rf"(?:(?:[-–]|(?= to [{SIGNS}]?[\d.]+ {numerals.SCALE}) to )(?P<again>[{SIGNS}])?"
    rf"(?P<upper>{_AMOUNT})(?P<upper_magnitude>{_MAGNITUDE})?(?![\d%]))?"
    r"(?P<named> (?:dollars?|euros?|pounds?|[A-Z]{3})\b)?",
    amount=True,
)
def read_sign_first(clause: Clause, match: Match) -> Reading:
    currency, suffix, end = match["currency"], (match["named"] or "").strip(), match.end()
    if currency not in CURRENCIES:
        return None
    if suffix in CURRENCIES:
        currency = suffix
    elif suffix and suffix.removesuffix("s") not in CURRENCIES[currency]:
        end = match.start("named")
    singular = is_attributive(clause.text, match.start(), end, is_price=True)
    if match["upper"]:
        upper = _verbalize_price(match["upper"], match["upper_magnitude"], currency, singular)
        lower = _verbalize_amount(match["amount"], match["magnitude"])
        if not match["upper_magnitude"] and (match["again"] or "." in match["amount"]):
            lower = _verbalize_price(match["amount"], match["magnitude"], currency, singular)
        spoken = f"{lower} to {upper}"
    else:
        spoken = _verbalize_price(match["amount"], match["magnitude"], currency, singular)
    return [Span(match.start(), end, f"minus {spoken}" if match["minus"] else spoken)]


@rule(rf"({_AMOUNT})({_MAGNITUDE})? ?({_CURRENCY})(?! ?\d)", amount=True)
def read_sign_last(clause: Clause, match: Match) -> Reading:
    if match[3] not in CURRENCIES:
        return None
    singular = is_attributive(clause.text, *match.span(), is_price=True)
    return _verbalize_price(match[1], match[2], match[3], singular)


@rule(r"([1-9]\d?)([pc])\b", amount=True)
def read_minor_unit(clause: Clause, match: Match) -> Reading:
    before = clause.get_token_before(match)
    if is_name(before) or before.lower() in LABELS or (match[2] == "c" and len(match[1]) < 2):
        return None
    unit = "penny*" if match[2] == "p" else "cent*"
    return f"{numerals.verbalize_cardinal(int(match[1]))} {_inflect_name(unit, match[1] == '1')}"
