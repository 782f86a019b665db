// A small program with a metric of its own, whose name is markup and needs
// quoting in a shell. REVISED makes a second version.

#include <footfall.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#define APART __attribute__((noinline))

static thread_local volatile long sink;

APART void spin(int rounds) {
  for (int i = 0; i < rounds; i++)
    sink = sink + i;
}

struct Shelf {
  APART static void load(int rows) {
    footfall_count("<b>today's rows</b>", rows);
    spin(rows * 20000);
    sink = 1;
  }
  APART static void sort(int depth) {
    if (depth)
      sort(depth - 1);
    load(3);
    sink = 2;
  }
};

/// Samples fall inside the C library, where nothing counts the calls.
APART void readLabels(int count) {
  static thread_local char label[100000];
  for (size_t i = 0; i < sizeof label - 1; i++)
    label[i] = i % 2 ? ' ' : '\t';
  for (int i = 0; i < count; i++)
    sink = strtol(label, nullptr, 10);
}

APART void restock(int times) {
  for (int i = 0; i < times; i++)
    Shelf::load(7);
  Shelf::load(100);
  readLabels(times * 3);
  usleep(3000);
  sink = 3;
}

APART void audit() {
  Shelf::sort(2);
  sink = 4;
}

APART static void *porter(void *) {
  pthread_setname_np(pthread_self(), "porter");
  restock(5);
  return nullptr;
}

int main() {
  pthread_t other;
  pthread_create(&other, nullptr, porter, nullptr);
#ifdef REVISED
  restock(30);
  Shelf::sort(4);
#else
  restock(20);
  audit();
#endif
  pthread_join(other, nullptr);
}
