import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import tests
from loans.fees import late_fee


class Acceptance(unittest.TestCase):
    def test_fees_are_as_the_board_set_them(self):
        for kind, daily in [("book", {{terms.book}}), ("film", {{terms.film}})]:
            for days in range(120):
                self.assertEqual(late_fee(kind, days), min(daily * days, {{terms.cap}}), (kind, days))


if __name__ == "__main__":
    unittest.main()
