// Figures for each function, and for the whole profile.

#ifndef FOOTFALL_ANALYSIS_TOTALS_FLAT_H
#define FOOTFALL_ANALYSIS_TOTALS_FLAT_H

#include "profile/Profile.h"

namespace footfall::analysis {

using profile::Cost;
using profile::Index;
using profile::None;
using profile::Profile;

struct Figures {
  uint64_t Calls = 0;
  Cost Self, Total;
};

enum class Order : uint8_t {
  Self,
  Total,
  Calls,
  Cycles,
  TotalCycles,
  Waiting,
  TotalWaiting,
  Running,
  TotalRunning,
  Samples,
  TotalSamples,
  /// Total time for each call.
  Mean
};

uint64_t valueOf(const Figures &F, Order By);

/// Whether \p A belongs above \p B. Other figures break ties.
bool ranksAbove(const Figures &A, const Figures &B, Order By);

struct FlatRow : Figures {
  /// It has a context. The rest of the program never ran.
  bool Ran = false;
  bool IsRecursive = false;
};

struct Flat {
  /// One for each of the profile's functions.
  std::vector<FlatRow> Rows;
  uint64_t Calls = 0;
  Cost Total;
  uint64_t OutsideNs = 0, ExcludedNs = 0;

  /// The listed functions that ran.
  std::vector<Index> sorted(const Profile &P, Order By) const;
};

Flat flatten(const Profile &P);

} // namespace footfall::analysis

#endif
