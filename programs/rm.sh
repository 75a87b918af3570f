#!/bin/sh
# `rm -f` says nothing of a path that is absent, as most of a real machine's are here. So each path that may lie
# outside the machine is reported first. $_root is the machine, $_notify sends the notice, and $_real is the program.
for word do
  case $word in
    -* | '') continue ;;
    /*) path=$word ;;
    *) path=$PWD/$word ;;
  esac
  case $path in
    */../*) ;;
    "$_root"/src/* | "$_root"/git/* | "$_root"/home/* | "$_root"/tmp/*) continue ;;
  esac
  eval "$_notify" '"$path"'
done
exec "$_real" "$@"
