import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import tests
from loans.fees import late_fee


class Audit(unittest.TestCase):
    """Returns sampled from last year's ledger."""

    def test_book_a_week_late(self):
        self.assertEqual(late_fee("book", 7), 7 * {{terms.book}})

    def test_film_two_days_late(self):
        self.assertEqual(late_fee("film", 2), 2 * {{terms.film}})

    def test_long_overdue_book(self):
        self.assertEqual(late_fee("book", {{late}}), {{late}} * {{terms.book}})

    def test_long_overdue_film(self):
        self.assertEqual(late_fee("film", 30), {{terms.cap}})


if __name__ == "__main__":
    unittest.main()
