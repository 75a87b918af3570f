#!/bin/sh
# Stands ahead of $_program on PATH, in the folder $_bin, and hands its test runs to $_recorder.
# It takes itself off PATH, so that a run that a test starts stays out of the report.
case ":$PATH:" in *":$_bin:"*)
  _path=":$PATH:"
  _path="${_path%%":$_bin:"*}:${_path#*":$_bin:"}"
  _path=${_path#:}
  PATH=${_path%:}
  ;;
esac
for _word; do
  case $_word in test | t) exec "$_node" "$_recorder" "$_program" "$@" ;; esac
done
exec "$_program" "$@"
