"""Money and units. The readings are model-labelled."""

import pytest

from text.support import format_words, parse_cases, read_text

MONEY = r"""
$1 and $1.00 => one dollar and one dollar
$0.75 or 75¢ => seventy five cents or seventy five cents
$4.5 => four dollars and fifty cents
£3.01 or 20p => three pounds and one penny or twenty pence
€2,50 or 8 € => two euros and fifty cents or eight euros
¥1,200 and ₹50 => one thousand two hundred yen and fifty rupees
$3.459 => three point four five nine dollars
$1 million, €4bn, £30K => one million dollars four billion euros thirty thousand pounds
$6 million dollars => six million dollars
CHF 20 or 5 USD => twenty swiss francs or five U S dollars
A$9 => nine australian dollars
$5-10 => five to ten dollars
$2 to $3 billion => two to three billion dollars
-$20 => minus twenty dollars
a $5 bill => a five dollar bill
the $40 covers it => the forty dollars covers it
a $9 T-shirt => a nine dollar T shirt
$8/month or $2/lb => eight dollars per month or two dollars per pound
"""

UNITS = r"""
1 km, 2km and 0.5 KM => one kilometer two kilometers and zero point five kilometers
1 ft, 3 ft and 4 in. wide => one foot three feet and four inches wide
6'2" tall => six feet two inches tall
a 24" screen => a twenty four inch screen
"She is 12" he said => she is twelve he said
a 5 kg bag, a 10-km run => a five kilogram bag a ten kilometer run
90 km/h => ninety kilometers per hour
9.8 m/s² => nine point eight meters per second squared
5 mg/kg => five milligrams per kilogram
40 m², 3 cm3, 900 sq ft => forty square meters three cubic centimeters nine hundred square feet
12 fl oz => twelve fluid ounces
-1°C and 70 °F => minus one degree celsius and seventy degrees fahrenheit
bake at 350F => bake at three hundred fifty degrees fahrenheit
98.6 F => ninety eight point six degrees fahrenheit
51°30′N => fifty one degrees thirty minutes north
8GB at 2.4 GHz => eight gigabytes at two point four gigahertz
5 mW, 5 MW => five milliwatts five megawatts
20 µg => twenty micrograms
2 million km => two million kilometers
1h 20m => one hour twenty minutes
wait 30s => wait thirty seconds
in her 30s => in her thirties
3 x 4 m => three by four meters
3x faster => three times faster
price per kg => price per kilogram
500 hits/day => five hundred hits per day
2 in my bag, 3 t-shirts => two in my bag three T shirts
5G, 3D and seat 12A => five G three D and seat twelve A
"""


@pytest.mark.parametrize(("text", "expected"), parse_cases(MONEY + UNITS))
def test_normalizes_to_expected_words(text, expected):
    assert format_words(read_text(text)) == expected
