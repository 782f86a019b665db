// A little of everything that the viewer shows: classes, templates, recursion,
// threads, a wait, and a line that never runs. REVISED makes a second version.

#include <pthread.h>
#include <unistd.h>

#define APART __attribute__((noinline))

static thread_local volatile long sink;

namespace shop {

APART void spin(int rounds) {
  for (int i = 0; i < rounds; i++)
    sink = sink + i; // <b id="markup">the hot line</b> </script>
}

template <typename First, typename Second> struct Pair {};

template <typename Item> struct Basket {
  APART void add(int count, const char *) {
    if (count < 0)
      sink = getpid(); // never
    spin(count);       // from add
    sink = 1;
  }
};

APART int descend(int depth) {
  if (depth == 0)
    return 0;
  spin(20000);
  int below = descend(depth - 1);
  sink = below;
  return below + 1;
}

#ifdef REVISED
APART void discount() { spin(300000); }
#else
APART void audit() { spin(100000); }
#endif

struct Till {
  APART static void total(int items) {
    Basket<Pair<Pair<unsigned long, unsigned char>, Pair<double, float>>> mixed;
    for (int i = 0; i < items; i++)
      mixed.add(i == 7 ? 3000000 : 200000, "item");
    sink = 2;
  }
};

} // namespace shop

APART static void *clerk(void *) {
  pthread_setname_np(pthread_self(), "clerk");
  for (int i = 0; i < 5; i++)
    shop::descend(6);
  return nullptr;
}

int main() {
  pthread_t other;
  pthread_create(&other, nullptr, clerk, nullptr);
#ifdef REVISED
  shop::Till::total(60);
  shop::discount();
#else
  shop::Till::total(40);
  shop::audit();
#endif
  pthread_join(other, nullptr);
  usleep(20000);
  return 3;
}
