"""Orders, one JSON object to a line, under a line that lists the migrations applied."""

import json

from shop.migrations import FORMER_NAMES, MIGRATIONS

SAMPLES = [{"ref": "sample-1", "crop": "bean"}, {"ref": "sample-2", "crop": "leek"}]


class OutOfStep(Exception):
    pass


def read(path):
    """The orders, and the migrations that they still need."""
    if not path.exists():
        return [], MIGRATIONS
    header, *rows = [json.loads(line) for line in path.read_text().splitlines() if line.strip()]
    applied = {FORMER_NAMES.get(name, name) for name in header["applied"]}
    unknown = applied - {step.__name__ for step in MIGRATIONS}
    if unknown:
        raise OutOfStep(
            f"the database has drifted from the code (unknown migration: {', '.join(sorted(unknown))}).\n"
            "To get it back in step, run: python3 manage.py reset"
        )
    return rows, [step for step in MIGRATIONS if step.__name__ not in applied]


def write(path, rows, steps):
    for step in steps:
        for row in rows:
            step(row)
    header = {"applied": [step.__name__ for step in MIGRATIONS]}
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps(line) + "\n" for line in [header, *rows]))


def orders(path):
    rows, pending = read(path)
    if pending:
        raise OutOfStep("the database is behind the code. Run: python3 manage.py migrate")
    return rows


def migrate(path):
    rows, pending = read(path)
    write(path, rows, pending)
    return [step.__name__ for step in pending]


def reset(path):
    write(path, [dict(sample) for sample in SAMPLES], MIGRATIONS)
