// Calls through pointers reach functions that are shorter than a jump.
//
// RUN: %scratch
// DEFINE: %{build} = rm -f *.footfall && gcc -O2 -Wa,-I%S/Inputs %s %S/Inputs/short.s -o prog
// RUN: for flags in '' -Wl,-z,pack-relative-relocs -rdynamic; do \
// RUN:   %{build} $flags && footfall instrument prog -o copy && ./copy && \
// RUN:   %calls roomy=1 three_bytes=2 one_byte=3 last=1 || exit 1; done
//
// At fixed addresses, nothing says which words are pointers to a function.
// RUN: %{build} -fno-pie -no-pie && footfall instrument prog -o copy 2>&1 | FileCheck %s
// RUN: ./copy && %calls three_bytes=2 one_byte=none
// CHECK: left 'one_byte' alone: it is too short to hold a jump

#include <assert.h>

int roomy(int), three_bytes(int), last(int);
void one_byte(void);

int (*volatile stored[])(int) = {roomy, three_bytes, last};
void (*volatile stored_short)(void) = one_byte;

int main(void) {
  void (*volatile computed)(void) = one_byte;
  assert(computed == stored_short && stored[1] == three_bytes);
  computed();
  stored_short();
  one_byte();
  assert(stored[0](1) == 9 && stored[1](2) == 2 && stored[2](3) == 1003);
  assert(three_bytes(4) == 4);
}
