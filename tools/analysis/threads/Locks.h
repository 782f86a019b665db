// Each lock that threads waited for, with its waiters and its holders.

#ifndef FOOTFALL_ANALYSIS_THREADS_LOCKS_H
#define FOOTFALL_ANALYSIS_THREADS_LOCKS_H

#include "analysis/totals/UserCode.h"

namespace footfall::analysis {

struct LockTime {
  /// Off the processor, and on it.
  uint64_t WaitNs = 0, SpinNs = 0;

  uint64_t all() const { return WaitNs + SpinNs; }
};

/// A row of a tree of stacks, top down.
struct LockPath : LockTime {
  unsigned Depth;
  /// Each of them calls the next, and nearly all of its time is below that.
  std::vector<Index> Functions;
  /// Of the innermost call that is on the path.
  profile::Position Site;
};

/// Locks that have one name are one row, in all processes.
struct LockRow : LockTime {
  file::LockKind Kind;
  enum Naming : uint8_t { Variable, MadeIn, TakenIn } Is;
  /// Of the variable, or of the function.
  std::string Name;
  /// In that function.
  profile::Position Where;
  /// Zero if that is not known.
  uint64_t NumLocks = 0;
  /// Paths with under a twentieth of the time are left out.
  std::vector<LockPath> Waiters, Holders;
};

/// One thread's share in a deadlock.
struct StuckThread {
  Index Thread, HeldBy;
  /// An index in the rows.
  size_t Lock;
  uint64_t Address;
  UserCode::Frame At;
};

struct LockTable {
  /// Longest wait first.
  std::vector<LockRow> Rows;
  /// In each, a thread waits for the next.
  std::vector<std::vector<StuckThread>> Deadlocks;
};

LockTable sumLocks(const Profile &P);

/// "mutex", "reader-writer lock".
llvm::StringRef nameOf(file::LockKind Kind);

} // namespace footfall::analysis

#endif
