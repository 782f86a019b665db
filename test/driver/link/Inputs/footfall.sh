#!/bin/sh
# Stands in for "footfall instrument --quiet IN -o OUT ...": logs its arguments,
# copies the file, sends any $SIGNAL to footfall-link, and exits with $STATUS.
echo "$@" >> instrument.log
cp "$3" "$5"
[ -z "${SIGNAL:-}" ] || kill -s "$SIGNAL" "$PPID"
exit "${STATUS:-0}"
