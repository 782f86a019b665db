#!/bin/sh
# children-within.sh SIZE COMMAND...: runs the command, and counts its children's
# files that are larger than that.
size=$1
shift
"$@" &
parent=$!
wait $parent || exit
echo "too large: $(find . -name '*.footfall' ! -name "*.$parent.*" -size "+$size" | wc -l)"
