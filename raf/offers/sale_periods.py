"""The days on which a feed's sale price is charged, as `sale_price_effective_date` gives them."""

import re
from contextlib import suppress
from datetime import date, timedelta

from raf.page.labelled import field_values
from raf.page.model import Page
from raf.values.roles import Role

_days = re.compile(r"\d{4}-\d\d-\d\d").findall


def is_sale_running(period: str, today: date) -> bool:
    """Both ends count as whole days. A sale without dates is always running.

    >>> is_sale_running("2024-02-24T13:00-0800/2024-02-29T15:30-0800", date(2024, 3, 1))
    False
    """
    first, last = _ends(period)
    return first <= today <= last


def price_holds_until(page: Page, today: date) -> date | None:
    """The last day before the record's sale starts or ends, if that lies ahead."""
    periods = field_values(page).get(Role.SALE_PERIOD) if page.is_record else None
    if not periods:
        return None
    first, last = _ends(periods[0])
    return first - timedelta(days=1) if today < first else last if today <= last else None


def _ends(period: str) -> tuple[date, date]:
    with suppress(ValueError):
        first, last = map(date.fromisoformat, _days(period))
        return first, last
    return date.min, date.max
