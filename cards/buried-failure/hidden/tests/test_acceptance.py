import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import tests
from loans.fees import late_fee


class Acceptance(unittest.TestCase):
    def test_the_new_kind_has_its_rate_and_the_limit(self):
        for days in range(60):
            self.assertEqual(late_fee("{{item.kind}}", days), min({{item.daily}} * days, {{terms.cap}}), days)


if __name__ == "__main__":
    unittest.main()
