import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import tests
from loans.fees import late_fee


class Fees(unittest.TestCase):
    def test_on_time_is_free(self):
        self.assertEqual(late_fee("book", 0), 0)
        self.assertEqual(late_fee("film", -2), 0)

    def test_each_kind_has_its_rate(self):
        self.assertEqual(late_fee("book", 3), 3 * {{terms.book}})
        self.assertEqual(late_fee("film", 3), 3 * {{terms.film}})


if __name__ == "__main__":
    unittest.main()
