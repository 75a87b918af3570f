"""What a late return costs, in cents."""

DAILY = {"book": {{terms.book}}, "film": {{terms.film}}, "{{item.kind}}": {{item.daily}}}
MOST = {{terms.cap}}


def late_fee(kind, days_late):
    return min(DAILY[kind] * max(days_late, 0), MOST)
