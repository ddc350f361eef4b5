"""What shops write in a field that they have no value for."""

import re

LONGEST_PLACEHOLDER = 40

_is_placeholder = re.compile(
    r"(?i)\W*(?:n/?a|n\.a|none|null|nil|nan|undefined|unknown|default|tbd|not? (?:specified|applicable|available)"
    r"|does ?n[o']?t apply|keine? ?(?:angabe)?|k\.a|unbekannt|nicht zutreffend|non applicable|no aplica(?:ble)?"
    r"|non applicabile|brak|нет|0*)\W*"
).fullmatch
_is_unfilled_template = re.compile(r"^\$[A-Za-z]|\{\{|\$\{|%\w+%|\[object ").search


def is_placeholder(text: str) -> bool:
    """Also true of a template that nothing was filled into.

    >>> [is_placeholder(text) for text in ("N/A", "Does not apply", "{{ sku }}", "-", "NA-100")]
    [True, True, True, True, False]
    """
    return bool((len(text) <= LONGEST_PLACEHOLDER and _is_placeholder(text)) or _is_unfilled_template(text))
