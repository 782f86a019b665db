// A gap changes neither what a gather reads, nor an alignment that is handed down
// the stack.
//
// REQUIRES: avx2
// RUN: %scratch
// DEFINE: %{check} = footfall instrument --quiet plain -o prog && ./plain && ./prog
// RUN: gcc -O3 -march=skylake -DGATHERS %s -o plain && %{check}
// RUN: gcc -O2 -mavx %s -o plain && %{check}
// RUN: gcc -O0 -mavx %s -o plain && %{check}
// RUN: gcc -O2 -mavx -mpreferred-stack-boundary=5 -DINHERITS %s -o plain && %{check}
// RUN: gcc -O2 -mavx -mpreferred-stack-boundary=6 -DINHERITS %s -o plain && %{check}
//
// The caller that aligns the stack is in another module.
// RUN: gcc -O2 -mavx -DLIBRARY -shared -fPIC %s -o plain.so
// RUN: footfall instrument --quiet plain.so -o libwide.so
// RUN: gcc -O2 -mavx -DCLIENT %s ./libwide.so -o client && ./client

#include <immintrin.h>

#if __has_attribute(noipa)
#define APART __attribute__((noipa))
#else
#define APART __attribute__((noinline))
#endif

struct wide {
  __m256d rows[4];
};
struct table {
  int items[64];
};

double after_wide_argument(struct wide unused), passes_on(void);
void look_up(struct table t, const long *restrict keys, int *restrict found);

#ifndef CLIENT
APART void fill(__m256d *row) { *row = _mm256_set1_pd(2); }

APART double after_wide_argument(struct wide unused) {
  (void)unused;
  __m256d row;
  fill(&row);
  return row[0];
}

#ifdef INHERITS
APART double has_wide_variable(void) {
  __m256d row;
  fill(&row);
  return row[0];
}
APART double passes_on(void) { return has_wide_variable() + 1; }
#endif

#ifdef GATHERS
APART void note(void) {}
APART void look_up(struct table t, const long *restrict keys,
                   int *restrict found) {
  note();
  for (int i = 0; i < 64; i++)
    found[i] = t.items[keys[i] - 'a'];
}
#endif
#endif

#ifndef LIBRARY
__attribute__((force_align_arg_pointer)) int main(void) {
#if defined(GATHERS)
  struct table t;
  long keys[64];
  int found[64];
  for (int i = 0; i < 64; i++) {
    t.items[i] = i;
    keys[i] = 'a' + (i + 10) % 64;
  }
  look_up(t, keys, found);
  return found[0] != 10;
#elif defined(INHERITS)
  return passes_on() != 3;
#else
  return after_wide_argument((struct wide){0}) != 2;
#endif
}
#endif
