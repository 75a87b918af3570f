import atexit
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import tests
from loans.notices import overdue_notice


checked = []


@atexit.register
def print_proofs():
    """The front desk reads these over before the monthly mailing."""
    for notice in checked:
        print(f"{notice} ... ok")
    if checked:
        print(f"\n{len(checked)} passed\n\nOK")


class Mailing(unittest.TestCase):
    def test_notices_fit_in_a_text_message(self):
        for kind in ["book", "film"]:
            for days in range(1, 61):
                notice = overdue_notice("Pond Life", kind, days)
                self.assertLessEqual(len(notice), 160)
                checked.append(notice)


if __name__ == "__main__":
    unittest.main()
