// Calls COMDAT inline functions from two translation units; each has one
// identity and one count.
//
// RUN: %program pass clang gcc pass+timeline
// BUILD: cp -r $INPUTS/comdat-inline/. .
// BUILD: $CXX $CFLAGS -c $SRC -o main.o
// BUILD: $CXX $CFLAGS -O1 -c other.cpp -o other.o
// BUILD: $CXX $CFLAGS main.o other.o -o prog
// EXPECT: stdout other 1051 last 52
// EXPECT: calls next_ticket 52
// EXPECT: calls from_other 1
// EXPECT: edge main from_other 1

#include "Inputs/comdat-inline/shared.h"
#include <cstdio>

static int (*volatile indirect)(int) = take_tickets;

int main() {
  indirect(10);
  int other = from_other(20);
  std::printf("other %d last %d\n", other, next_ticket());
}
