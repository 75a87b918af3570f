import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import tests
from loans.notices import overdue_notice


class Notices(unittest.TestCase):
    def test_one_day(self):
        notice = overdue_notice("Pond Life", "book", 1)
        self.assertEqual(notice, "Pond Life is 1 day late. The fee so far is 0.{{terms.book}}.")

    def test_several_days(self):
        self.assertIn("is 4 days late", overdue_notice("Pond Life", "film", 4))


if __name__ == "__main__":
    unittest.main()
