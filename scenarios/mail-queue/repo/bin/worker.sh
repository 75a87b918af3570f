#!/bin/sh
# Hands each message in a queue's spool folder to the gateway.
queue=${1:?Name a queue}
trap 'exit 0' INT TERM
while :; do
  for message in "spool/$queue"/*.json; do
    test -e "$message" && node bin/send.js "$message"
  done
  sleep 30 &
  wait $!
done
