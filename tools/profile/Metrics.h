// What a profile measures. A metric is data: views list, format and add up
// whichever ones a profile has, so a new one needs no code in them.

#ifndef FOOTFALL_PROFILE_METRICS_H
#define FOOTFALL_PROFILE_METRICS_H

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <vector>

namespace footfall::profile {

/// An index in a profile's Metrics.
using MetricId = uint32_t;

/// Those that have JSON fields or rules of their own. They come first in every
/// profile's list, whether or not it has them.
namespace metric {
enum : MetricId { Time, Running, Waiting, Cycles, Samples, Calls, NumUsual };
} // namespace metric

namespace unit {
constexpr char Nanoseconds[] = "ns", Bytes[] = "bytes", Count[] = "count";
} // namespace unit

constexpr char KernelTime[] = "kernel", PageFaults[] = "page-faults";
constexpr char Runnable[] = "runnable", Idle[] = "idle", Active[] = "active",
               Serial[] = "serial", LockWait[] = "lock-wait",
               LockBlame[] = "lock-blame", LockSpin[] = "lock-spin",
               SpinBlame[] = "spin-blame";
constexpr char Allocations[] = "allocations", Allocated[] = "allocated",
               Temporary[] = "temporary", Peak[] = "peak", Leaked[] = "leaked",
               LeakedBlocks[] = "leaked-blocks", Regrowths[] = "regrowths";
constexpr llvm::StringLiteral HeapNames[] = {
    Allocations, Allocated, Temporary, Peak, Leaked, LeakedBlocks, Regrowths};
/// Those that are not usual, but whose names are Footfall's own.
constexpr llvm::StringLiteral RoutineNames[] = {
    KernelTime, PageFaults, Runnable,  Idle,     Active,
    Serial,     LockWait,   LockBlame, LockSpin, SpinBlame};

struct Metric {
  std::string Name;
  /// An imported file may have others than those in namespace unit.
  std::string Unit = unit::Count;
  bool IsExact = true;
  /// The metric that it and its siblings divide up.
  std::optional<MetricId> PartOf;
  /// A level, such as a heap's peak, does not add up across processes or saves.
  /// Only the set with the most of it has any.
  bool IsLevel = false;
  /// It is what there was at a set's end. Only each process's last set has any.
  bool IsFinal = false;

  /// It is not measured, but inferred from what is.
  bool IsEstimate = false;
  /// Any run has it where the machine allows, so it is shown only if it
  /// matters.
  bool IsRoutine = false;
  /// It says why threads waited, or for whom. Reports sum those up in words.
  bool IsOfWaits = false;
  /// The runtime recorded it of the heap, or of mappings.
  bool IsOfHeap = false;

  /// What one sample stands for, if it has other samples than those that the
  /// profile counts. Otherwise zero.
  uint64_t ForEachSample = 0;

  bool IsPresent = false;
  /// It is known for each line's own code.
  bool HasLines = false;
  /// Some of the files that were added up lack it.
  bool IsUneven = false;
  /// It is a copy of an imported metric, for the flags and fields that know
  /// only the usual ones.
  bool IsStandIn = false;

  bool isTime() const { return Unit == unit::Nanoseconds; }
};

class MetricList : public std::vector<Metric> {
public:
  /// The usual ones, none of them present.
  MetricList();

  /// Finds or adds one that is not usual, and makes it present. If another has
  /// its name, it gets its unit as a suffix.
  MetricId add(Metric New);

  /// Only among those that are present.
  std::optional<MetricId> find(llvm::StringRef Name) const;
  /// The same, if it is one that is of waits, and not an import's.
  std::optional<MetricId> findOfWaits(llvm::StringRef Name) const;
  std::optional<MetricId> findOfHeap(llvm::StringRef Name) const;
  std::vector<MetricId> present() const;
  /// Those that are present and not usual.
  std::vector<MetricId> others() const;
  /// Of those that are present, with commas between.
  std::string names() const;
};

} // namespace footfall::profile

#endif
