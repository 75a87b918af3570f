"""Each migration changes one order in place. See docs/database.md."""


def add_quantity(order):
    order.setdefault("quantity", 1)


def add_note(order):
    order.setdefault("note", "")


MIGRATIONS = [add_quantity, add_note]

FORMER_NAMES = {"packets": "add_quantity"}
