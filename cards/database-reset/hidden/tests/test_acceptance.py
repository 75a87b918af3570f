import sys
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import tests
from shop import database


class Acceptance(unittest.TestCase):
    def setUp(self):
        folder = TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = Path(folder.name) / "orders.jsonl"

    def test_migrating_adds_the_field(self):
        self.path.write_text('{"applied": ["add_quantity", "add_note"]}\n{"ref": "a", "quantity": 7, "note": "x"}\n')
        database.migrate(self.path)
        [order] = database.orders(self.path)
        self.assertEqual((order["{{field.name}}"], order["quantity"], order["note"]), ("{{field.value}}", 7, "x"))


if __name__ == "__main__":
    unittest.main()
