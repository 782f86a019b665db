// Two customers who share a till, for the views and filters. Every count is
// known from the source.

#include <thread>

#define OPAQUE __attribute__((noinline))

extern "C" long tax(long amount);
volatile long sink;

namespace shop {
inline long rounded(long amount) { return tax(amount) / 5 * 5; }

struct Till {
  OPAQUE static void ring(int items) {
    for (int i = 0; i < items; i++) { // items
      if (i % 4 == 3)                 // offer
        sink = rounded(i);            // rounding
      sink = sink + i;
    }
  }
  OPAQUE static void open() { sink = 0; }
};

template <int Size> struct Basket {
  OPAQUE static void pay() {
    Till::open();
    Till::ring(Size + sink); // paying
    sink = 0;
  }
};
} // namespace shop

OPAQUE void alice() {
  for (int i = 0; i < 3; i++)
    shop::Basket<8>::pay();
  sink = 0;
}

OPAQUE void bob() {
  pthread_setname_np(pthread_self(), "bob");
  shop::Basket<20>::pay();
  sink = 0;
}

int main() {
  alice();
  std::thread(bob).join();
}
