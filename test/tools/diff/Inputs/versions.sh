#!/bin/sh
# Builds and runs both versions of shop.c, in old/ and new/, with the given flags.
set -eu
for version in old new; do
  mkdir "$version"
  macro=$(echo "$version" | tr '[:lower:]' '[:upper:]')
  clang -E -P -D"$macro" "$(dirname "$0")/shop.c" | grep . >"$version/shop.c"
  (cd "$version" && footfall-cc "$@" shop.c -o "shop-$version" && "./shop-$version")
done
