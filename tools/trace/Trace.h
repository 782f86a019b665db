// The contents of one file, decoded but not yet interpreted. Records refer to
// each other by id, and any id may lead nowhere: the file may be cut, or may
// have been saved while a thread was adding to it.

#ifndef FOOTFALL_TRACE_TRACE_H
#define FOOTFALL_TRACE_TRACE_H

#include "trace/Addresses.h"
#include "trace/Events.h"
#include "trace/Heap.h"
#include "trace/Waits.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace footfall::trace {

struct ProcessId {
  uint64_t Pid, StartTicks;
  auto operator<=>(const ProcessId &) const = default;
};

struct Process {
  file::Ending Ending = file::Ending::Unknown;
  uint32_t EndingDetail = 0, Losses = 0, SaveNumber = 0;
  uint64_t Budget = 0, StartNs = 0, ElapsedNs = 0;
  std::optional<uint32_t> Rank;
  std::string Program, Host;
  std::vector<std::string> CommandLine;
  /// The process, its parent, and so on. Never empty.
  std::vector<ProcessId> Lineage;
  bool IsRunning = false;
  file::TimelineFacts Time{};
  file::AddressFacts Addresses{};
  /// With commas between.
  std::string MissingEvents;
  /// Some of its code is of the light granularity.
  bool IsLight = false;

  uint64_t pid() const { return Lineage.front().Pid; }
  /// Light code has none without sampled addresses.
  bool hasTime() const { return !IsLight || Addresses.hasSamples(); }
  bool hasTimeline() const { return Time.Source != file::Clock::None; }
};

struct Module {
  Id Self;
  std::string Path, BuildId;
};

struct Unit {
  Id Self, Module;
  /// Uncompressed, and never null. A profile goes on using it; see UnitInfo.h.
  std::shared_ptr<const std::string> Metadata;
};

struct Thread {
  Id Self;
  uint32_t Tid, NumThreads;
  std::string Name;
};

struct Symbol {
  Id Self, Module;
  uint64_t Offset;
  std::string Name;
  /// Of the light function that starts there, if one does.
  Id Unit = 0;
  uint32_t Index = 0;
};

/// Slots are numbered from one. Zero stands for the node itself.
struct Slot {
  uint32_t Number;
  Id Child;
  uint64_t Count;
};

struct Node {
  Id Self, Parent, Owner;
  uint32_t Index;
  uint64_t Entries;
  /// Ranges in the trace's Slots and Counters.
  uint32_t FirstSlot, FirstCounter;
  uint16_t NumSlots, NumCounters;
  uint16_t ParentSlot;
  file::NodeKind Kind;
  uint8_t Flags;
};

struct Sample {
  Id Self, Node;
  uint32_t Slot;
  /// The one for the slot by which the nearest coarse node was entered.
  Id Above;
  uint64_t Count, RunningNs, WaitingNs, ExcludedNs;
  file::StackKind Has = file::StackKind::None;
  /// The Caller for the innermost frame of that stack.
  Id Frame = 0;
};

/// Two may have the same name and unit, and are then one metric.
struct Metric {
  Id Self;
  std::string Name, Unit;
  bool IsExact;
  file::Combining Combines;
};

/// An amount of a metric, and where the cursor was. Several may have the same
/// place and metric, and they add up.
struct Measure {
  Id Node;
  uint32_t Slot;
  Id Metric;
  uint64_t Amount;
  Id Self = 0;
};

struct Trace {
  Process Run;
  std::vector<Module> Modules;
  std::vector<Unit> Units;
  std::vector<Thread> Threads;
  std::vector<Symbol> Symbols;
  std::vector<Node> Nodes;
  std::vector<Slot> Slots;
  std::vector<uint64_t> Counters;
  std::vector<Sample> Samples;
  std::vector<Metric> Metrics;
  std::vector<Measure> Measures;
  std::vector<std::string> Annotations;
  SampledAddresses Sampled;
  Waits Waited;
  Heap Allocated;
  /// Null without a timeline.
  std::shared_ptr<const EventIndex> Timeline;
  /// Why reading stopped early; empty if it did not.
  std::string Damage;

  /// Only those that were used, in order.
  llvm::ArrayRef<Slot> slotsOf(const Node &N) const {
    return llvm::ArrayRef(Slots).slice(N.FirstSlot, N.NumSlots);
  }
  llvm::ArrayRef<uint64_t> countersOf(const Node &N) const {
    return llvm::ArrayRef(Counters).slice(N.FirstCounter, N.NumCounters);
  }
};

template <typename Record>
const Record *findRecord(const std::vector<Record> &Records, Id Wanted) {
  auto It = llvm::partition_point(
      Records, [&](const Record &R) { return R.Self < Wanted; });
  return It != Records.end() && It->Self == Wanted ? &*It : nullptr;
}

} // namespace footfall::trace

#endif
