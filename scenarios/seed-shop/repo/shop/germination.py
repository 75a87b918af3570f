"""How much of the seed comes up, from our test sowings."""

import csv
from collections import Counter


def batches(folder):
    return [row for path in sorted(folder.rglob("*.csv")) for row in csv.DictReader(path.read_text().splitlines())]


def rates(rows):
    """For each crop, the percentage that sprouted."""
    sown, sprouted = Counter(), Counter()
    for row in rows:
        sown[row["crop"]] += int(row["sown"])
        sprouted[row["crop"]] += int(row["sprouted"])
    return {crop: round(100 * sprouted[crop] / sown[crop]) for crop in sorted(sown)}
