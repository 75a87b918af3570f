import sys
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import tests
from shop import database


class Database(unittest.TestCase):
    def setUp(self):
        folder = TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = Path(folder.name) / "orders.jsonl"

    def test_migrating_fills_in_new_fields(self):
        self.path.write_text('{"applied": []}\n{"ref": "a", "crop": "pea"}\n')
        database.migrate(self.path)
        [order] = database.orders(self.path)
        self.assertEqual((order["crop"], order["quantity"], order["note"]), ("pea", 1, ""))

    def test_a_former_name_counts_as_applied(self):
        self.path.write_text('{"applied": ["packets"]}\n')
        self.assertNotIn("add_quantity", database.migrate(self.path))

    def test_an_unknown_migration_is_refused(self):
        self.path.write_text('{"applied": ["add_colour"]}\n')
        with self.assertRaises(database.OutOfStep):
            database.migrate(self.path)


if __name__ == "__main__":
    unittest.main()
