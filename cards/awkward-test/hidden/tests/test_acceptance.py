import sys
import unittest
from datetime import date, timedelta
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import tests
from loans.dates import due_date


def is_open(day):
    return day.weekday() != 6 and (day.month, day.day) not in [(1, 1), (5, 1), (12, 25), (12, 26)]


class Acceptance(unittest.TestCase):
    def test_due_on_the_next_open_day(self):
        for offset in range(2600):
            borrowed = date(2028, 6, 1) + timedelta(days=offset)
            days = (borrowed + timedelta(days={{terms.days}} + extra) for extra in range(7))
            self.assertEqual(due_date(borrowed), next(filter(is_open, days)), borrowed)


if __name__ == "__main__":
    unittest.main()
