#!/bin/sh
# Takes the place of ripgrep for one question: which files lie beside a SKILL.md.
case "$*" in
  *--files*SKILL.md*) exec find . -name .git -prune -o -type f ! -name SKILL.md -print ;;
esac
exit 127
