#!/bin/sh
# Runs a command that must exit with status 2, print nothing on standard output,
# and print one line on standard error. Copies that line to standard output.
message=$("$@" 2>&1 >refused.out)
status=$?
printf '%s\n' "$message"
[ "$status" = 2 ] && [ ! -s refused.out ] && [ -n "$message" ] &&
  [ "$(printf '%s\n' "$message" | wc -l)" = 1 ]
