// The helpers that make a new stack run on the last bytes of the old one.
//
// RUN: %scratch
// RUN: gcc -O2 -fsplit-stack %s -o plain
// RUN: footfall instrument plain -o prog 2>&1 | grep "with -fsplit-stack calls it"
// RUN: ./prog

__attribute__((noinline)) long descend(long levels) {
  volatile char room[400];
  room[0] = 1;
  return levels ? descend(levels - 1) + room[0] : 0;
}

int main(void) { return descend(10000) != 10000; }
