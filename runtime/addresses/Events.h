// The events that the kernel can sample, by the names that perf gives them.

#ifndef FOOTFALL_RUNTIME_ADDRESSES_EVENTS_H
#define FOOTFALL_RUNTIME_ADDRESSES_EVENTS_H

#include "system/Strings.h"

#include <linux/perf_event.h>

namespace footfall::rt {

struct PerfEvent {
  String<32> Name;
  uint32_t Type = 0;
  uint64_t Config = 0;

  /// It happens only in the kernel's own code.
  bool needsKernel() const {
    return Type == PERF_TYPE_SOFTWARE &&
           (Config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
            Config == PERF_COUNT_SW_CPU_MIGRATIONS);
  }
};

/// Those that the user has asked for, besides time and page faults.
struct PerfEvents {
  static constexpr uint32_t Most = 4;
  PerfEvent List[Most];
  uint32_t Count = 0;

  /// Takes names with commas between. False if one is unknown, or if there are
  /// too many.
  bool parse(Slice Names);
};

} // namespace footfall::rt

#endif
