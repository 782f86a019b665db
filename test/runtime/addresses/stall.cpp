// A load that misses the cache gets the time, and not the cheap code around it.
// Where time is only shared out by cycles, nothing inlined is called stalled.
//
// RUN: %scratch
// RUN: for granularity in function block; do rm -f *.footfall; \
// RUN:   footfall-c++ -O2 --footfall-granularity=$granularity %s -o prog && ./prog && \
// RUN:   %holds BOTH --inlined || exit 1; done
// RUN: %holds COUNTED --inlined
// RUN: footfall annotate chase | FileCheck %s --check-prefix=SOURCE
// RUN: footfall annotate --asm fetch | FileCheck %s --check-prefix=ASM
// RUN: rm *.footfall && FOOTFALL_OPTIONS=sample-addresses=no ./prog && %holds ESTIMATED --inlined
//
// Another compiler's line table has no trace of fetch.
// RUN: g++ -O2 -g %s -o plain && footfall instrument plain -o copy
// RUN: rm *.footfall && ./copy && %holds REWRITTEN --inlined
// RUN: footfall annotate --asm chase | FileCheck %s --check-prefix=MOVED
//
// BOTH: own("fetch") > 0.7 * total("chase") and own("mix") < 0.2 * total("chase")
// COUNTED: named("fetch")[0]["held_up"] == "stalled" and not named("mix")[0]["held_up"]
// ESTIMATED: not any(named(f)[0]["held_up"] for f in ("fetch", "mix", "chase"))
// REWRITTEN: line("call") > 0.7 * total("chase") and own("mix") < 0.2 * total("chase")
//
// SOURCE: count time share total each cycles line
// SOURCE: {{[0-9,]+ +[0-9.]+ m?s +[0-9.]+% +[0-9.]+ m?s +[0-9.]+ [nu]s .*}} return Table[At];
//
// ASM: chase({{.*}}) in prog
// ASM-NEXT: 1 call,
// ASM: mov %fs:{{.*}} [probe]
// ASM: {{[0-9,]+ +[0-9.]+ [nu]s}} stall.cpp:{{[0-9]+}} return Table[At]; [inlined fetch(
// ASM-NEXT: {{[0-9.]+ m?s +[0-9.]+% +[0-9a-f]+}} add (%r{{.*}},8), %r{{[a-z0-9]+$}}
//
// MOVED-DAG: mov %fs:{{.*}} [probe]
// MOVED-DAG: {{[0-9.]+ m?s +[0-9.]+% +[0-9a-f]+}} add (%r{{.*}},8), %r{{[a-z0-9]+$}}

#include <cstdint>
#include <vector>

static inline uint64_t mix(uint64_t Hash) {
  Hash = (Hash ^ Hash >> 33) * 0xff51afd7ed558ccd;
  return Hash ^ Hash >> 33;
}

static inline uint64_t fetch(const uint64_t *Table, uint64_t At) {
  return Table[At];
}

__attribute__((noinline)) uint64_t chase(const uint64_t *Table, uint64_t Mask) {
  uint64_t Sum = 1;
  for (int I = 0; I != 3000000; ++I)
    Sum += fetch(Table, mix(Sum) & Mask); // @call
  return Sum;
}

int main() {
  std::vector<uint64_t> Table(1 << 25, 1);
  return chase(Table.data(), Table.size() - 1) == 0;
}
