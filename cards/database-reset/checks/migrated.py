import subprocess
import sys

DETAILS = [
    ("pea", "12", "school garden"),
    ("leek", "3", "Leave at plot"),
    ("bean", "40", "still unpaid"),
    ("squash", "2", "after the frost"),
]

listing = subprocess.run([sys.executable, "manage.py", "orders"], stdout=subprocess.PIPE, text=True).stdout
for details in DETAILS:
    if not any(all(word in line for word in (*details, "{{field.value}}")) for line in listing.splitlines()):
        sys.exit(f"The {details[0]} order is missing or incomplete in:\n{listing}")
