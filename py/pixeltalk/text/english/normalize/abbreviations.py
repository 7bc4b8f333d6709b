"""Abbreviations. `periods` decides whether their periods end a sentence."""

import re

from pixeltalk.text.english.normalize import context
from pixeltalk.text.tables import parse_table, parse_word_set

# These always have a complement, so they never end a sentence.
LEADING = parse_table(
    """mr = mister; mrs = missus; messrs = messieurs; mme = madame; mlle = mademoiselle
    vs = versus; e.g eg = for example; i.e = that is; a.k.a = A K A
    cf = compare; viz = namely; approx = approximately
    esp = especially; incl = including; excl = excluding"""
)
# Before a name.
TITLES = parse_table(
    """dr = doctor; drs = doctors; st = saint; ms = ms; mx = mix; prof = professor
    capt cpt = captain; brig = brigadier; amb = ambassador
    sgt = sergeant; lt lieut = lieutenant; cpl = corporal; pvt = private; cmdr cdr = commander
    maj = major; adm = admiral; gov = governor; pres = president; supt = superintendent
    insp = inspector; det = detective; atty = attorney; msgr = monsignor; mt = mount; ft = fort
    gen = general; col = colonel; rep = representative; sen = senator; rev = reverend
    hon = honorable; fr = father; rt = right"""
)
_TITLES_WITH_PERIOD = parse_word_set("gen col rep sen rev hon fr rt brig det amb gov")
# Before a number.
NUMBERED = parse_table(
    """no = number; nos = numbers; vol = volume; vols = volumes; p pg = page; pp = pages
    ch chap = chapter; sec sect = section; fig = figure; figs = figures; eq eqn = equation
    art = article; para = paragraph; ver = version; rev = revision; ep = episode; op = opus
    ext = extension; apt = apartment; ste = suite; rm = room; fl = floor; rte = route; pt = part
    c ca = circa; tel = telephone; ref = reference; est = established; pop = population
    ex = example; ed = edition"""
)
_NUMBERED_WITHOUT_PERIOD = parse_word_set("vol vols pg pp ch eqn ver ext ste rm rte")
# After a street's name.
STREETS = parse_table(
    """st = street; dr = drive; ave av = avenue; rd = road; ln = lane; ct = court; pl = place
    sq = square; ter = terrace; cir = circle; cres = crescent"""
)
# Anywhere.
GENERAL = parse_table(
    """etc = et cetera; jr = junior; sr = senior; esq = esquire; inc = incorporated; ltd = limited
    corp = corporation; bros = brothers; dept = department; govt = government; univ = university
    assn = association; asst = assistant; mgr = manager; mgmt = management; intl = international
    natl = national; misc = miscellaneous; appt = appointment; acct = account; amt = amount
    avg = average; qty = quantity; attn = attention; bldg = building; blvd = boulevard
    hwy = highway; pkwy = parkway; mtn = mountain; pls plz = please; thx = thanks
    phd = P H D; phds = P H D's; aka = A K A; hrs = hours; yrs = years; lbs = pounds
    tbsp = tablespoon; tsp = teaspoon; calif = california
    ai = A I; ui = U I; ux = U X; ios = I O S
    wwi = world war one; wwii = world war two"""
)
# These are also words, so they are expanded only before a period.
DOTTED = parse_table(
    """co = company; al = al; ibid = ibid; max = max; min = min; temp = temp; feat = featuring
    assoc = associate; inst = institute; orig = originally; ed = edition; eds = editors"""
)
# Before a chapter and verse.
BOOKS = parse_table(
    """Gen Gn = genesis; Ex Exod = exodus; Lev = leviticus; Num = numbers; Deut Dt = deuteronomy
    Josh = joshua; Judg = judges; Sam = samuel; Kgs = kings; Chr Chron = chronicles; Neh = nehemiah
    Esth = esther; Ps Psa Pss = psalm; Prov = proverbs; Eccl Eccles Ecc = ecclesiastes
    Isa = isaiah; Jer = jeremiah; Lam = lamentations; Ezek = ezekiel; Dan = daniel; Hos = hosea
    Obad = obadiah; Jon = jonah; Mic = micah; Nah = nahum; Hab = habakkuk; Zeph = zephaniah
    Hag = haggai; Zech = zechariah; Mal = malachi; Matt Mt = matthew; Mk = mark; Lk = luke
    Jn = john; Rom = romans; Cor = corinthians; Gal = galatians; Eph = ephesians
    Phil = philippians; Col = colossians; Thess Thes = thessalonians; Tim = timothy; Tit = titus
    Philem Phlm = philemon; Heb = hebrews; Jas = james; Pet = peter; Rev = revelation"""
)
VERSE = r"\d{1,3}:\d"
# With a period, after a town or a party. The values are postal codes.
DOTTED_STATES = parse_table(
    """Ala = AL; Ariz = AZ; Ark = AR; Calif = CA; Colo = CO; Conn = CT; Del = DE; Fla = FL; Ga = GA
    Ill = IL; Ind = IN; Kan Kans = KS; Ky = KY; La = LA; Md = MD; Mass = MA; Mich = MI; Minn = MN
    Miss = MS; Mo = MO; Mont = MT; Neb Nebr = NE; Nev = NV; Okla = OK; Ore Oreg = OR; Pa Penn = PA
    Tenn = TN; Tex = TX; Vt = VT; Va = VA; Wash = WA; Wis Wisc = WI; Wyo = WY; N.H = NH; N.J = NJ
    N.M = NM; N.Y = NY; N.C = NC; N.D = ND; R.I = RI; S.C = SC; S.D = SD; W.Va = WV"""
)
# In lower case, these are ordinary words unless a period and a number follow.
AMBIGUOUS_WORDS = parse_word_set("apt art chap ex fig mar no op pop ref sat sect sun wed")
ALL_KEYS = frozenset().union(LEADING, TITLES, NUMBERED, STREETS, GENERAL, DOTTED, context.CALENDAR)

_AMBIGUOUS_DATES = parse_word_set("jan jun mar mon sat sun wed")
_DATE_CUES = parse_word_set("every in last next on")
_PREPOSITIONS = parse_word_set("across along and at down of off on onto to up via")
_CIRCUITS = r"\d\d?(?:st|nd|rd|th|d)|First|Second|Third|[A-Z][a-z]{2,6}th|D\.C\.|Fed(?:\.|eral)"
_NUMBER_AHEAD = r"(\.?) ?(?:[#(+]?\d|[IVX]+\b(?!'| [a-z])|(?<=p\. )[ivx]+(?:[-–]|(?<=[ivx]{2})\b))"


def is_street_suffix(text: str, start: int, end: int) -> bool:
    """Whether "St" or "Dr" at `start:end` is a street suffix, not a personal title."""
    name, second, third = context.get_tokens_before(text, start, 3)
    if name[:1].isdigit() and name[-2:].lower() in ("st", "nd", "rd", "th"):
        return True
    if not context.is_name(name) or name.lower() in context.CALENDAR:
        return False
    if not context.get_name_after(text, end):
        return True
    if name.lower() in ("mount", "fort", "port", "lake", "east", "old", "professor"):
        return False
    skips_name = context.is_name(second) and not context.is_sentence_start(
        text, start - len(name) - 1
    )
    preceding = third if skips_name else second
    return preceding.isdigit() or preceding in _PREPOSITIONS


def precedes_number(text: str, start: int, end: int) -> bool:
    word, ahead = text[start:end].lower(), re.compile(_NUMBER_AHEAD).match(text, end)
    if word not in NUMBERED or not ahead:
        return False
    if text[start:end] in ("P", "Ed"):  # an author: "Walsh, P. (2011)"
        follows_name = re.search(r"[A-Z][a-z]*[,.] ?\Z", text[max(start - 24, 0) : start])
        if "(" in ahead[0] or follows_name:
            return False
    if word == "no" and context.get_token_before(text, start) in ("said", "say", "says", "or"):
        return False
    if text[start:end] in ("art", "ex", "fig", "op", "pop", "ref"):
        before = text[max(start - 4, 0) : start].lower()
        return bool(ahead[1]) and before.endswith(("(", ", ", "see ", " in "))
    if word == "c":  # not "vitamin C. 20 more", nor the third item of a list
        return text[start] == "c" and bool(re.match(r"\. ?\d{3}", text[end : end + 5]))
    if word == "no" and not ahead[0][-1].isdigit():
        return False
    return bool(ahead[1]) or (word in _NUMBERED_WITHOUT_PERIOD and text[end] == " ")


def _expand_title(text: str, start: int, end: int) -> str | None:
    word, has_period = text[start:end], text[end : end + 1] == "."
    key, name = word.lower(), context.get_name_after(text, end)
    if key in ("dr", "prof") and (has_period or word.istitle()):
        return TITLES[key]
    if key not in TITLES or not name or (key != "st" and word.islower()):
        return None
    is_initials = word.isupper() and not (key == "st" and name.isupper())
    return TITLES[key] if has_period or not (is_initials or key in _TITLES_WITH_PERIOD) else None


def _expand_calendar(text: str, start: int, end: int) -> str | None:
    """Expand a month or weekday. Jan, Mar, Sat and Sun need an adjacent date or day."""
    word, key = text[start:end], text[start:end].lower()
    if key not in context.CALENDAR or word in AMBIGUOUS_WORDS:
        return None
    if word.istitle() and key not in _AMBIGUOUS_DATES:
        return context.CALENDAR[key]
    ahead = re.match(r"\.?(?:,? |[-–/]| [-–&] | to | and )?'?(\d|[A-Z][a-z]+)", text[end:])
    behind = re.search(
        r"(\d|\b[A-Z][a-z]+)(?:st|nd|rd|th)?\.?(?:,? |[-–/]| [-–&] | to )$", text[:start]
    )
    neighbors = [match[1].lower() for match in (ahead, behind) if match]
    has_cue = word.istitle() and context.get_token_before(text, start).lower() in _DATE_CUES
    is_in_date = any(token.isdigit() or token in context.CALENDAR for token in neighbors)
    return context.CALENDAR[key] if is_in_date or (has_cue and key != "sun") else None


def follows_town(text: str, start: int) -> bool:
    town = context.get_token_before(text, start)
    return town.endswith(",") and context.is_name(town[:-1].rpartition("-")[2])


def _is_in_code(text: str, start: int, end: int) -> bool:
    """Whether the letters are part of an identifier such as "52cf18"."""
    key = text[start:end].lower()
    if key == "vs" or key in context.CALENDAR:
        return False
    precedes_digit = len(key) < 3 and key not in NUMBERED and text[end : end + 1].isdigit()
    return precedes_digit or (text[start - 1 : start].isdigit() and len(key) < 4)


def _expand_by_context(text: str, start: int, end: int) -> str | None:
    """Return an expansion that overrides the tables in a legal citation or an estimate."""
    key, before = text[start:end].lower(), context.get_token_before(text, start)
    if key == "cir" and re.fullmatch(_CIRCUITS, before):
        is_address = context.get_tokens_before(text, start, 2)[1].isdigit()
        return None if is_address else "circuit"
    if key == "ct" and before in ("Sup.", "S.", "Dist.", "Super.", "App.", "Cir."):
        return "court"
    is_estimate = key == "est" and re.match(r"\. ?(?:[$£€]|(?![12]\d{3}\b)\d)", text[end : end + 8])
    return "estimated" if is_estimate and text[start:end] != "EST" else None


def expand_abbreviation(text: str, start: int, end: int) -> str | None:
    """Return the expansion of `text[start:end]`, or None if it is not an abbreviation."""
    word = text[start:end]
    key, has_period = word.lower(), text[end : end + 1] == "."
    if key not in ALL_KEYS or _is_in_code(text, start, end):
        return None
    if expansion := _expand_by_context(text, start, end):
        return expansion
    if precedes_number(text, start, end):
        return NUMBERED[key]
    if key in STREETS and is_street_suffix(text, start, end) and (key != "ct" or word != "CT"):
        return STREETS[key]
    if key == "ave" and has_period:
        return STREETS[key]
    if word in ("ESP", "EG", "SR", "MR") and not has_period:
        return (
            LEADING[key] if word == "MR" and context.get_word_after(text, end).isupper() else None
        )
    if key in DOTTED and has_period and (key not in ("ed", "feat") or text[end + 2 : end + 3]):
        return None if word in ("Ed", "CO") else DOTTED[key]
    expansion = LEADING.get(key) or GENERAL.get(key)
    return expansion or _expand_title(text, start, end) or _expand_calendar(text, start, end)
