"""When a loan is due."""

from datetime import date, timedelta
from functools import lru_cache

LOAN_DAYS = {{terms.days}}
HOLIDAYS = [(1, 1), (5, 1), (12, 25), (12, 26)]


@lru_cache(maxsize=None)
def closed_days(year):
    first = date(year, 1, 1)
    first_sunday = first + timedelta(days=6 - first.weekday())
    sundays = (first_sunday + timedelta(weeks=week) for week in range(53))
    holidays = (date(year, month, day) for month, day in HOLIDAYS)
    return frozenset(day for day in (*sundays, *holidays) if day.year == year)


def due_date(borrowed):
    due = borrowed + timedelta(days=LOAN_DAYS)
    closed = closed_days(borrowed.year)
    if due in closed:
        due += timedelta(days=1)
    return due
