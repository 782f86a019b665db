// The second user of the inline functions, built at a different optimisation level.
#include "shared.h"

static int (*volatile indirect)(int) = take_tickets;

extern "C" __attribute__((noinline)) int from_other(int count) {
  take_tickets(count);
  indirect(count);
  return next_ticket() + 1000;
}
