#!/bin/sh
# Reports a call of $_program with the command $_notify, and then runs $_real.
# A version manager's own shim may look the program up on PATH again, and find this one. It then gets $_next.
test "$_EXEC" = "$$ $_program" && exec "$_next" "$@"
eval "$_notify"' "$PWD" "$_program" "$@"'
export _EXEC="$$ $_program"
exec "$_real" "$@"
