#!/bin/sh
# Run with `sh -c`: $0 is a read-only folder, $1 a writable one, and the rest a command that tries to connect.
# It prints a word for each limit that held. `true` is used because a failed redirection of `:` ends the shell.
exec 2>/dev/null
read -r _ <"$0/open" && true >"$1/new" && echo works
read -r _ <"$0/hidden" || echo hides
true >"$0/new" || echo protects
shift; "$@"; test $? = 1 && echo isolates
