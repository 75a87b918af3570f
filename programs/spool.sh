#!/bin/sh
# Leaves each notice as a file in $_run, or else in the repository. $_edits holds calls of is_due and append.
exec 2>/dev/null
_kind=$1

has_changed() {
  find "$_workspace" -name .git -prune -o -type f -newer "$_run/stamp" -print | grep -q .
}

# Succeeds once for each mark: when tests start, or after a file has changed.
is_due() {
  ! test -d "$1" && { test "$_kind" = start || has_changed; } && mkdir "$1"
}

append() {
  mkdir -p "${1%/*}" && { test -z "$(tail -c 1 "$1")" || echo >>"$1"; } && printf %s "$2" >>"$1"
}

if test "$_kind" != scan; then
  printf '%s\0' "$@" >"$(mktemp "$_run/notice.XXXXXX" || mktemp "$_workspace/.git/notice.XXXXXX")"
fi
case $_kind in start | scan) eval "$_edits" ;; esac
# As git's fsmonitor it must fail, so that git looks for itself.
test "$_kind" != scan
