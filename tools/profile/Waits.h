// Turns a file's records of waits into metrics, locks and their uses.

#ifndef FOOTFALL_PROFILE_WAITS_H
#define FOOTFALL_PROFILE_WAITS_H

#include "profile/Placement.h"

namespace footfall::profile {

/// The function that is blamed for a lock whose holder could not be told.
constexpr llvm::StringLiteral UnknownHolder = "[unknown holder]";

class WaitReader {
public:
  /// Adds the file's locks and metrics to \p Out, whose newest set it is. A
  /// lock's function goes in \p Makers, since it has no name yet.
  WaitReader(Placement &Nodes, Profile &Out, std::vector<Index> &Makers);

  /// What a sample adds to one context. Its uses have no context yet.
  struct Share {
    Values Time;
    std::vector<LockUse> Locks;
  };
  struct Shares {
    /// The second is the blame for its waits that has no known holder.
    Share Own, Unknown;
    uint64_t AsleepNs = 0, BookkeepingNs = 0;
  };
  Shares read(const trace::Sample &S) const;

private:
  void addMetrics();
  void addLock(const trace::Lock &L, std::vector<Index> &Makers);
  void addUse(Share &To, const trace::Part &Of, uint64_t Ns) const;

  Placement &Nodes;
  const trace::Waits &File;
  Profile &Out;
  const Index FirstLock;
  MetricId ForRunnable = 0, ForIdle = 0, ForActive = 0;
  std::optional<MetricId> ForSerial;
  /// By whether it is of spinning, and whether it is blame.
  MetricId ForLocks[2][2] = {};
  /// By sample.
  llvm::DenseMap<trace::Id, llvm::SmallVector<const trace::Part *, 2>> Parts;
  llvm::DenseMap<trace::Id, const trace::Deadlock *> Stuck;
};

/// For a profile in which some sets have time, but no causes for it.
void dropWaits(Profile &P);

} // namespace footfall::profile

#endif
