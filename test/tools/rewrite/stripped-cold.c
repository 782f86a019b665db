// GCC starts a cold part with a nop if a handler would start it, and describes
// the frame only after that. Without symbols, and with no call by name to either,
// the part is still told from its function.
//
// RUN: %scratch && gcc -O2 -s -Wa,-I%S/Inputs %s %S/Inputs/cold.s -o prog
// RUN: footfall instrument --quiet prog -o copy --granularity block 2>&1 | count 0
// RUN: ./copy && footfall report | grep -E ' 77 .*prog\+0x'

int split(int);
int (*volatile pointer)(int) = split;

int main(void) {
  int sum = 0;
  for (int n = 0; n < 77; n++)
    sum += pointer(n % 2);
  return sum != 39 * 5 + 38;
}
