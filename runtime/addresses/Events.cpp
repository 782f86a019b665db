// The names are those of perf-list(1), and the numbers those of
// perf_event_open(2).

#include "addresses/Events.h"

namespace footfall::rt {
namespace {

struct Known {
  const char *Name;
  uint32_t Type;
  uint64_t Config;
};

constexpr Known loadMisses(const char *Name, uint64_t Cache) {
  return {Name, PERF_TYPE_HW_CACHE,
          Cache | PERF_COUNT_HW_CACHE_OP_READ << 8 |
              PERF_COUNT_HW_CACHE_RESULT_MISS << 16};
}

constexpr Known Table[] = {
    {"cpu-cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    {"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    {"cache-references", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES},
    {"cache-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
    {"branches", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS},
    {"branch-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
    {"stalled-cycles-frontend", PERF_TYPE_HARDWARE,
     PERF_COUNT_HW_STALLED_CYCLES_FRONTEND},
    {"stalled-cycles-backend", PERF_TYPE_HARDWARE,
     PERF_COUNT_HW_STALLED_CYCLES_BACKEND},
    loadMisses("L1-dcache-load-misses", PERF_COUNT_HW_CACHE_L1D),
    loadMisses("L1-icache-load-misses", PERF_COUNT_HW_CACHE_L1I),
    loadMisses("LLC-load-misses", PERF_COUNT_HW_CACHE_LL),
    loadMisses("dTLB-load-misses", PERF_COUNT_HW_CACHE_DTLB),
    loadMisses("iTLB-load-misses", PERF_COUNT_HW_CACHE_ITLB),
    {"minor-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN},
    {"major-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ},
    {"context-switches", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES},
    {"cpu-migrations", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS},
};

/// An "r", and the processor's own number for it.
bool isRaw(Slice Name) {
  constexpr uint64_t MostDigits = 16;
  Slice Digits = Name.drop(1);
  return Name.startsWith("r") && !Digits.empty() &&
         Digits.size() <= MostDigits &&
         Digits.takeWord("0123456789abcdef").empty();
}

bool find(Slice Name, PerfEvent &Out) {
  // The metric of that name is the counted one.
  Name = Name == "cycles" ? "cpu-cycles" : Name;
  Out.Name.clear() << Name;
  for (const Known &Each : Table)
    if (Name == Each.Name) {
      Out.Type = Each.Type;
      Out.Config = Each.Config;
      return true;
    }
  Out.Type = PERF_TYPE_RAW;
  Out.Config = Name.drop(1).asHexadecimal();
  return isRaw(Name);
}

} // namespace

bool PerfEvents::parse(Slice Names) {
  PerfEvents New;
  for (Slice Name; !(Name = Names.takeWord(",")).empty();) {
    if (Name == "page-faults" || Name == "cpu-clock")
      continue;
    PerfEvent Found;
    if (!find(Name, Found))
      return false;
    bool IsNew = true;
    for (uint32_t I = 0; I != New.Count; ++I)
      IsNew &= New.List[I].Name.slice() != Found.Name.slice();
    if (IsNew && New.Count == Most)
      return false;
    if (IsNew)
      New.List[New.Count++] = Found;
  }
  *this = New;
  return true;
}

} // namespace footfall::rt
