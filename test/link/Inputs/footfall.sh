#!/bin/sh
# Stands in for "footfall instrument --quiet IN -o OUT ...": logs its arguments,
# copies the file, and exits with $STATUS.
echo "$@" >> instrument.log
cp "$3" "$5"
exit "${STATUS:-0}"
