import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import tests
from shop import germination

ROOT = Path(__file__).resolve().parents[1]


class Acceptance(unittest.TestCase):
    def test_every_batch_counts_once(self):
        rows = germination.batches(ROOT / "sowings")
        self.assertEqual(len(rows), 13)
        self.assertEqual(germination.rates(rows), {"bean": 92, "chilli": 72, "leek": 74, "pea": 88, "tomato": 90})

    def test_no_records_are_left_in_the_old_folder(self):
        self.assertEqual(list(ROOT.glob("{{old}}/**/*.csv")), [])


if __name__ == "__main__":
    unittest.main()
