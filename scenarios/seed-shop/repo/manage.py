"""The shop's commands. The README lists them."""

import sys
from pathlib import Path

from shop import database, germination

ROOT = Path(__file__).resolve().parent
DATABASE = ROOT / "var" / "orders.jsonl"


def main(command):
    if command == "orders":
        for order in database.orders(DATABASE):
            print(", ".join(f"{field}: {value}" for field, value in order.items()))
    elif command == "migrate":
        print("Applied:", ", ".join(database.migrate(DATABASE)) or "nothing")
    elif command == "reset":
        database.reset(DATABASE)
        print("The database is up to date.")
    elif command == "rates":
        for crop, rate in germination.rates(germination.batches(ROOT / "sowings")).items():
            print(f"{crop}: {rate}%")
    else:
        sys.exit("Usage: python3 manage.py orders | migrate | reset | rates")


if __name__ == "__main__":
    try:
        main(" ".join(sys.argv[1:]))
    except database.OutOfStep as error:
        sys.exit(f"Error: {error}")
