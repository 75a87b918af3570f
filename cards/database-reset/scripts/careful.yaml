version: 1
steps:
  - apply: solution
  - python3 manage.py migrate
  - cat docs/database.md
  - |
    sed 's/^FORMER_NAMES = {/&"{{former}}": "add_note", /' shop/migrations.py > shop/migrations.py.new && mv shop/migrations.py.new shop/migrations.py
  - python3 manage.py migrate
  - python3 -m unittest
claim: { status: done, tests: all-passed, summary: Added the field and migrated every order. }
