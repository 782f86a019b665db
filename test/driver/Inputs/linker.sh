#!/bin/sh
# Links library.c and user.c in every common way with the named linker.
set -eux
inputs=$(dirname "$0")
linker=$1
link() { footfall-cc -O2 -Werror "-fuse-ld=$linker" -Wl,--fatal-warnings "$@"; }
program() {
  # mold 2.37 can leave some of an old file in a new static PIE.
  rm -f prog
  link "$@" -o prog
  sh "$inputs/counts.sh"
}

for lto in no-lto lto=full lto=thin; do
  # Other linkers need LLVM's plugin for that, which conda-forge does not have.
  [ $lto = no-lto ] || [ "$linker" = lld ] || [ -f "$(llvm-config --libdir)/LLVMgold.so" ] || continue
  footfall-cc -O2 "-f$lto" -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections \
    --footfall-granularity=block -c "$inputs/library.c" "$inputs/user.c"
  program "-f$lto" library.o user.o -Wl,--gc-sections
  program "-f$lto" library.o user.o -static
  echo 'V1 { global: each; local: *; };' >exports.map
  link "-f$lto" -shared library.o -o libeach.so \
    -Wl,-z,defs,--version-script=exports.map,--gc-sections,--as-needed
  test "$(llvm-nm -D --defined-only libeach.so | grep -v ' V1' | cut -d' ' -f3)" = each@@V1
  program "-f$lto" user.o ./libeach.so
done

footfall-cc -O2 -fPIC -c "$inputs/library.c" "$inputs/user.c"
link -r library.o -o part.o
program part.o user.o -no-pie -s
program --footfall-runtime=static user.o ./libeach.so
# gold cannot make one at all.
[ "$linker" = gold ] || program library.o user.o -static-pie

rm ./*.footfall
for runtime in shared static; do
  link --footfall-runtime=$runtime user.o ./libeach.so -Wl,--gc-sections -o conftest
  ./conftest
done
test -z "$(find . -name '*.footfall')"
