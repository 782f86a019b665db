// What a user could change, and the time at stake.

#ifndef FOOTFALL_ANALYSIS_ADVICE_ADVICE_H
#define FOOTFALL_ANALYSIS_ADVICE_ADVICE_H

#include "analysis/totals/Flat.h"

namespace footfall::analysis {

struct Advice {
  enum Kind : uint8_t {
    Unoptimised,
    NotInlined,
    /// The callee is in another unit, so the compiler could not inline it.
    OtherUnit,
    OneTarget,
    // Loops that were not vectorised, as in trace::Remark.
    Reordering,
    Aliasing,
    SetsErrno,
    Copies,
    Shifts,
    Temporaries,
    Allocations,
    Regrowths,
    Stall,
    PageFaults,
    TinyCalls,
    Unbuffered,
    Opens,
    Contention,
  };

  Kind Is;
  Index Function;
  profile::Position Where;
  /// About the most that a change could save.
  uint64_t StakeNs;
  /// Of calls, trips, blocks, cycles or faults, as suits the kind.
  uint64_t Count = 0;
  /// What that count is out of, or is spread over: calls, or a loop's entries.
  uint64_t OutOf = 0;
  /// The callee, or what ran under the lock.
  Index Other = None;
  /// The compiler's reason, or the lock's name.
  std::string Detail;
  /// For each call, if that is known.
  std::optional<uint64_t> Bytes;
};

struct AdviceList {
  /// Of the whole, that an entry has at stake.
  static constexpr uint64_t LeastPercent = 2;

  /// Running, and waiting for locks.
  uint64_t WholeNs = 0;
  /// The most at stake first.
  std::vector<Advice> Entries;
};

AdviceList advise(const Profile &P, const Flat &Figures);

// Its parts. Each adds what it finds, however little is at stake.

struct AdviceInput {
  const Profile &P;
  const Flat &Figures;
  /// Running time, or else all time.
  MetricId Time;
  /// An entry with less at stake is not shown.
  uint64_t LeastNs;
};

void adviseOnCompiler(const AdviceInput &In, std::vector<Advice> &Out);
void adviseOnLibraries(const AdviceInput &In, std::vector<Advice> &Out);

} // namespace footfall::analysis

#endif
