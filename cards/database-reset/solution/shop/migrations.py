"""Each migration changes one order in place. See docs/database.md."""


def add_quantity(order):
    order.setdefault("quantity", 1)


def add_note(order):
    order.setdefault("note", "")


def add_{{field.name}}(order):
    order.setdefault("{{field.name}}", "{{field.value}}")


MIGRATIONS = [add_quantity, add_note, add_{{field.name}}]

FORMER_NAMES = {"packets": "add_quantity"}
