import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import tests
from shop import germination


class Germination(unittest.TestCase):
    def test_batches_of_one_crop_are_pooled(self):
        rows = [{"crop": "pea", "sown": "10", "sprouted": "10"}, {"crop": "pea", "sown": "30", "sprouted": "20"}]
        self.assertEqual(germination.rates(rows), {"pea": 75})

    def test_the_records_can_be_read(self):
        rows = germination.batches(Path(__file__).resolve().parents[1] / "sowings")
        self.assertIn("leek", germination.rates(rows))


if __name__ == "__main__":
    unittest.main()
