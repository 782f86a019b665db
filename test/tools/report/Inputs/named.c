// Each argument names a metric, which gets 1 in every fourth call of step.
#include <footfall.h>
#include <stddef.h>

__attribute__((noinline)) void step(const char *Name) {
  footfall_count(Name, 1);
}

int main(int Count, char **Arguments) {
  for (int I = 1; I < Count; ++I)
    for (int Call = 0; Call < 4; ++Call)
      step(Call ? NULL : Arguments[I]);
}
