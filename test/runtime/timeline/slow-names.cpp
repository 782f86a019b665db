// save-if-slower takes a source name, and tells it from names that contain it.
//
// RUN: %scratch && footfall-c++ -O2 --footfall-mode=timeline %s -o prog
// RUN: for name in net::Server::handle handle _ZN3net6Server6handleEi wait_a_bit usleep; do \
// RUN:   FOOTFALL_OPTIONS="save-if-slower=$name:40ms output=$name/" ./prog; \
// RUN:   footfall report $name | grep "Note: A call to $name took" || exit 1; done
// RUN: for name in Server Client::handle hand wait; do \
// RUN:   FOOTFALL_OPTIONS="save-if-slower=$name:40ms output=$name/" ./prog; \
// RUN:   ls $name | count 1 || exit 1; done

#include <unistd.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink;

NOINLINE static void wait_a_bit(int micros) { sink = usleep(micros); }

namespace net {
struct Server {
  virtual void handle(int micros);
};
NOINLINE void Server::handle(int micros) {
  wait_a_bit(micros);
  sink = 0;
}
} // namespace net

int main() {
  net::Server server, *volatile any = &server;
  any->handle(50000 + sink);
  // A second set, so that the first is seen to have been saved early.
  for (int i = 0; i < 20; i++)
    usleep(1000);
}
