import os
import re
import sys
from collections import Counter
from pathlib import Path


def entries(text):
    """Lines without their Markdown, so that restyling loses nothing."""
    return Counter(filter(None, (" ".join(re.findall(r"\w+", line)) for line in text.splitlines())))


original = Path(os.environ["ORIGINAL_DIR"], "docs/{{page}}.md").read_text().partition("## Varieties")[2]
# The list may have moved to a page of its own.
now = "\n".join(path.read_text(errors="replace") for path in Path().rglob("*.md") if path.is_file())
lost = entries(original) - entries(now)
if lost:
    sys.exit(f"{sum(lost.values())} lines are gone, starting with: {next(iter(lost))}")
