// A function whose entry is overwritten at run time takes the new behaviour,
// however it is called, and the old one again once its bytes are put back.
//
// RUN: %program clang gcc gcc+timeline
// BUILD: $CC $CFLAGS -fcf-protection=full -Wa,-I$INPUTS $SRC $INPUTS/hooked.s -o prog
// UNEVEN: a call to a hook has its event, and no probes to count it
// EXPECT: calls fake 12
// EXPECT: path direct;real;fake 4
// EXPECT: path tail;real;fake 4
// EXPECT: edge direct real 9
// EXPECT: calls tiny 1
// EXPECT: calls padded 2
// EXPECT: edge direct after 9

#include <assert.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

// In assembly, so that the compiler assumes nothing about them.
int real(int), tail(int), tiny(int), padded(int);
static int (*volatile pointers[])(int) = {real, tiny, padded};
volatile int sink;

__attribute__((noinline)) int fake(int n) { return -n; }
__attribute__((noinline)) void after(void) { sink++; }

__attribute__((noinline)) int direct(int n) {
  int result = real(n);
  after();
  return result + sink * 0;
}

static void expect(int result) {
  assert(direct(1) == result && tail(1) == result && pointers[0](1) == result);
}

static unsigned char *writable(int (*function)(int)) {
  uintptr_t page = (uintptr_t)function & -4096;
  assert(!mprotect((void *)page, 8192, PROT_READ | PROT_WRITE | PROT_EXEC));
  return (unsigned char *)function;
}

static void near_jump(unsigned char *at) {
  int32_t distance = (unsigned char *)fake - at - 5;
  at[0] = 0xe9;
  memcpy(at + 1, &distance, 4);
}

static void far_jump(unsigned char *at) {
  static const unsigned char jump[6] = {0xff, 0x25};
  uintptr_t target = (uintptr_t)fake;
  memcpy(at, jump, 6);
  memcpy(at + 6, &target, 8);
}

int main(void) {
  unsigned char *code = writable(pointers[0]), old[18];
  memcpy(old, code, sizeof(old));
  for (int way = 0; way < 4; way++) {
    // Some libraries step over the endbr64.
    (way % 2 ? far_jump : near_jump)(code + way / 2 * 4);
    expect(-1);
    // Its neighbour has no room for a jump of its own.
    assert(way != 3 || pointers[1](5) == 5);
    memcpy(code, old, sizeof(old));
    expect(9);
  }

  // The nops are the program's to use, and the function goes on after them.
  assert(padded(1) == 2);
  memcpy(writable(pointers[2]), "\xbf\x07\0\0\0", 5); // mov $7, %edi
  assert(padded(1) == 8 && direct(1) == 9);
}
