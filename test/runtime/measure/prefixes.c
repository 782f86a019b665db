// The runtime finds how far a comparison of texts went, and reads no page that
// the comparison did not. The texts end anywhere near a page that cannot be read.
//
// RUN: %scratch && footfall-cc -O2 %s -o prog && ./prog

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <sys/mman.h>

// As in abi/Scans.h.
enum { PREFIX = 7, UP_TO = 1, IN_ANY_CASE = 2, PAGE = 4096, LONGEST = 100 };
size_t scanned(const char *, const char *, size_t, size_t most, size_t,
               int kind) __asm__("__footfall_scanned_v2");

static unsigned seed = 1;
static size_t below(size_t limit) { return rand_r(&seed) % limit; }

/// The end of two pages.
static char *guarded(void) {
  char *start = mmap(0, 3UL * PAGE, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert(mprotect(start + 2L * PAGE, PAGE, PROT_NONE) == 0);
  return start + 2L * PAGE;
}

static char *place(char *end, size_t size) {
  return end - size - (below(2) ? below(20) : PAGE - below(LONGEST));
}

int main(void) {
  char *ends[] = {guarded(), guarded()};
  for (int round = 0; round != 200000; round++) {
    size_t alike = below(LONGEST), way = below(4), reason = below(3);
    // With a limit, a text needs no end.
    int is_cut = (way & UP_TO) && reason == 0;
    size_t size = alike + !is_cut;
    char *a = place(ends[0], size), *b = place(ends[1], size);
    for (size_t i = 0; i != alike; i++) {
      a[i] = (char)('a' + below(26));
      b[i] = (char)((way & IN_ANY_CASE) && !below(8) ? toupper(a[i]) : a[i]);
    }
    if (!is_cut) {
      a[alike] = reason == 1 ? 0 : '1';
      b[alike] = below(2) ? 0 : '2';
    }
    size_t most = is_cut ? alike : alike + 1 + below(LONGEST);
    assert(scanned(a, b, 0, most, 0, PREFIX + (int)way) == alike);
  }
}
