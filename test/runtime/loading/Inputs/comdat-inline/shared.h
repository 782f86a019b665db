// Inline functions emitted in both translation units; the linker keeps one copy of each.
#pragma once

extern "C" __attribute__((noinline)) inline int next_ticket() {
  static volatile int ticket;
  ticket = ticket + 1;
  return ticket;
}

// May be inlined in one unit while that unit's out-of-line copy is discarded.
inline int take_tickets(int count) {
  int last = 0;
  for (int i = 0; i < count; i++)
    last = next_ticket();
  return last;
}

extern "C" int from_other(int count);
