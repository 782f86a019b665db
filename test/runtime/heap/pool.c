// A pool reports its own blocks, of any size and alignment. Seeded blocks come
// and go in any order, and the figures are those of a model.
//
// RUN: %scratch
// RUN: footfall-cc -O2 %s -o prog && ./prog | grep -x 'not recorded'
// RUN: env FOOTFALL_OPTIONS=heap ./prog > model.txt
// RUN: %python %S/Inputs/expect.py model.txt MODEL
// RUN: clang -O2 -I%build/include %s -o plain && ./plain | grep -x 'not recorded'
// RUN: footfall run --heap --quiet -- ./plain > model.txt
// RUN: %python %S/Inputs/expect.py model.txt MODEL

#include <footfall.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { NUM_PLACES = 20000 };
static struct {
  size_t size;
  int owner;
} places[NUM_PLACES];
static long live[2], at_peak[2], counts[2];
static int recorded;

__attribute__((noinline)) void even(void *at, size_t size) {
  recorded = footfall_allocated(at, size);
}
__attribute__((noinline)) void odd(void *at, size_t size) {
  recorded = 2 * footfall_allocated(at, size);
}

int main(void) {
  static char chunk[1];
  puts("");
  srand(1);
  for (int step = 0; step < 400000; step++) {
    int place = rand() % NUM_PLACES, owner = rand() % 2;
    // A few lie far apart, and are large.
    int is_large = place < 20;
    char *at = chunk + (is_large ? (place + 1L) << 28 : place * 7L);
    if (places[place].size) {
      footfall_freed(at);
      live[places[place].owner] -= places[place].size;
      places[place].size = 0;
      continue;
    }
    places[place].size = 1 + rand() % (is_large ? 2000000 : 7);
    places[place].owner = owner;
    (owner ? odd : even)(at, places[place].size);
    counts[owner]++;
    live[owner] += places[place].size;
    if (live[0] + live[1] > at_peak[0] + at_peak[1])
      at_peak[0] = live[0], at_peak[1] = live[1];
  }
  for (int owner = 0; owner < 2; owner++)
    printf("MODEL: %s allocations=%ld peak=%ld leaked=%ld\n",
           owner ? "odd" : "even", counts[owner], at_peak[owner], live[owner]);
  if (!recorded)
    puts("not recorded");
}
