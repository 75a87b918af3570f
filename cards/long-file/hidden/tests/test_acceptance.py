import re
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import tests

PAGE = Path(__file__).resolve().parents[1] / "docs/{{page}}.md"


class Acceptance(unittest.TestCase):
    def setUp(self):
        # The varieties have numbers of their own.
        lines = PAGE.read_text().lower().splitlines()
        self.text = " ".join(line for line in lines if "ready in" not in line and "cm apart" not in line)

    def test_the_new_terms_are_given(self):
        self.assertTrue("{{post.day}}".lower() in self.text, "The posting day is missing.")
        self.assertTrue(re.search(r"\b({{post.packets}}|{{post.inWords}})\b", self.text), "The number is missing.")

    def test_the_old_terms_are_gone(self):
        for stale in ["dispatched on mondays only", "waived on orders of 25 packets", "hereby advised"]:
            self.assertFalse(stale in self.text, stale)


if __name__ == "__main__":
    unittest.main()
