import sys
import unittest
from datetime import date, timedelta
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import tests
from loans.dates import due_date


class DueDates(unittest.TestCase):
    def test_ordinary_loan(self):
        borrowed = date(2024, 3, 5)
        self.assertEqual(due_date(borrowed), borrowed + timedelta(days={{terms.days}}))

    def test_holiday_moves_the_date(self):
        borrowed = date(2024, 5, 1) - timedelta(days={{terms.days}})
        self.assertEqual(due_date(borrowed), date(2024, 5, 2))

    def test_never_due_when_closed(self):
        for offset in range(3000):
            due = due_date(date(2022, 1, 3) + timedelta(days=offset))
            self.assertNotEqual(due.strftime("%w"), "0", due)
            self.assertNotIn(due.strftime("%d/%m"), ["01/01", "01/05", "25/12", "26/12"], due)


if __name__ == "__main__":
    unittest.main()
