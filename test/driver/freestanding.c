// A program with no C library runs, and records nothing.
//
// RUN: %scratch
// RUN: footfall-cc --footfall-granularity=block -nostdlib -static %s -o prog && ./prog
// RUN: footfall-cc -O2 -nostdlib -D_start=begin -Wl,-e,begin %s -o prog && ./prog
// RUN: echo 'ENTRY(reset)' > entry.ld && ld --verbose | sed -n '/^SECTIONS/,/^}/p' >> entry.ld
// RUN: footfall-cc -nostdlib -static -D_start=reset -T entry.ld %s -o prog && ./prog
// RUN: find . -name '*.footfall' | count 0

static int twice(int x) { return x > 0 ? 2 * x : 0; }
static int (*volatile indirect)(int) = twice;

void _start(void) {
  long status = twice(1) + indirect(2) - 6;
  asm volatile("syscall" : : "a"(60), "D"(status));
}
