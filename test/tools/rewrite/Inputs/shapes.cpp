// Every shape of control flow that compilers give ordinary code, in a program
// that is quick to build and that prints what it computed.

#include <csetjmp>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#define APART extern "C" __attribute__((noinline))

volatile int rounds = 60;
static unsigned long total;
static std::jmp_buf place;

APART void mix(long value) { total = total * 31 + value; }
APART __attribute__((cold)) void unlikely(int n) { mix(-n); }

APART void choose(int n) {
  switch (n % 9) {
  case 0:
    mix(3);
    [[fallthrough]];
  case 1:
    mix(n);
    [[fallthrough]];
  case 2:
    total ^= 5;
    break;
  case 4:
    unlikely(n);
    total += 7;
    break;
  case 5:
    total *= 3;
    break;
  case 7:
    return mix(11);
  }
  total++;
}

// Each label can also be reached from the one before, so only the table says
// that a jump leads there.
APART void thread(int n) {
  static const int steps[] = {0, int((char *) && second - (char *) && first),
                              int((char *) && third - (char *) && first)};
  goto *((char *) && first + steps[n % 3]);
first:
  mix(1);
second:
  mix(2);
third:
  mix(3);
  total++;
}

APART long leaf(int n) {
  volatile long words[14];
  for (int i = 0; i < 14; i++)
    words[i] = i & 1 ? n : i;
  long sum = 0;
  for (int i = 0; i < 14; i++)
    sum += words[i] > 7 ? words[i] / (i + 1) : 1;
  return sum;
}

APART long aligned(int n, ...) {
  alignas(64) volatile char fixed[64];
  auto *grown = static_cast<volatile char *>(__builtin_alloca(n + 1));
  va_list more;
  va_start(more, n);
  grown[n] = 1;
  fixed[1] = static_cast<char>(va_arg(more, double));
  va_end(more);
  choose(n);
  return grown[n] + fixed[1];
}

struct Guard {
  ~Guard() { mix(13); }
};

APART void fail(int n) {
  Guard guard;
  if (n % 4 == 0)
    throw n;
  if (n % 5 == 0)
    throw 0.5;
}

APART void attempt(int n) {
  try {
    fail(n);
  } catch (int caught) {
    mix(caught);
    if (caught % 8 == 0)
      throw;
  }
}

APART void escape(int n) {
  if (n % 3 == 0)
    std::longjmp(place, 1);
}

APART void jump(int n) {
  if (!setjmp(place))
    escape(n);
  else
    mix(17);
}

APART long descend(int n) {
  return n < 2 ? n : descend(n - 1) * 3 + descend(n - 2);
}

APART int order(const void *a, const void *b) {
  return *static_cast<const int *>(a) - *static_cast<const int *>(b);
}

void (*volatile actions[])(int) = {choose, thread, jump};
APART void forward(int n) { actions[n % 7 % 3](n); }

int main() {
  int numbers[60];
  for (int n = 0; n < rounds; n++) {
    forward(n);
    mix(leaf(n) + aligned(n, 2.5) + descend(n % 8));
    try {
      attempt(n);
    } catch (...) {
      unlikely(n);
    }
    numbers[n] = static_cast<int>(total % 1000);
  }
  std::qsort(numbers, rounds, sizeof(int), order);
  std::printf("%lu %d\n", total, numbers[20]);
}
