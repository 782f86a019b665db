#!/bin/sh
# Runs a program made of library.c and user.c, and checks every count.
set -eu
rm -f ./*.footfall
env -i "${1:-./prog}"
for row in 'main 1' 'each 2' 'leaf 10' 'visit 10'; do
  footfall function "${row% *}" | grep -E "^calls +${row#* }\$"
done
