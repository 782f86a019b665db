// The library that shop.cpp uses.

static volatile long rate = 7;

__attribute__((noinline)) static long percent(long amount) {
  return amount * rate / 100;
}

long tax(long amount) { return amount + percent(amount); }
