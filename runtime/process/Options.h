// The run-time options, from FOOTFALL_OPTIONS and QUANTIFYOPTIONS.

#ifndef FOOTFALL_RUNTIME_PROCESS_OPTIONS_H
#define FOOTFALL_RUNTIME_PROCESS_OPTIONS_H

#include "addresses/Events.h"
#include "system/Strings.h"
#include "system/SystemCallSet.h"

namespace footfall::rt {

constexpr uint64_t LongestFunctionName = 512;

struct Options {
  /// Empty for the default.
  String<PATH_MAX> Output;
  /// Zero for the default.
  uint64_t MemoryBudget = 0;
  bool RecordData = true;
  bool RecordChildren = true;
  /// Zero for none.
  int SaveSignal = 0, ClearSignal = 0;
  SystemCallSet AvoidedSystemCalls;
  /// The size of a flight recorder's ring, a power of two. Zero keeps every
  /// event.
  uint64_t KeepLast = 0;
  /// Empty for none.
  String<LongestFunctionName> SlowFunction;
  uint64_t SlowNs = 0;
  bool MayUseTsc = true;
  bool SamplesAddresses = true;
  bool RecordsHeap = false;
  PerfEvents Events;
  /// The API can change these two, within a keeper::Turn.
  bool RecordSystemCalls = true;
  bool RecordLibraryLoading = true;
};

/// The defaults, until readOptions has run.
Options &options();

/// Warns of each word that it cannot use. Signals must be blocked.
void readOptions();

/// Empty if it is not set, or if the program runs with raised privileges.
Slice environmentVariable(Slice Name);

} // namespace footfall::rt

#endif
