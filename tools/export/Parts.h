// Divides a profile's threads by host, rank, process or thread.

#ifndef FOOTFALL_EXPORT_PARTS_H
#define FOOTFALL_EXPORT_PARTS_H

#include "profile/Profile.h"

namespace footfall::exports {

enum class Split : uint8_t { Nothing, Host, Rank, Process, Thread };

struct Part {
  /// Such as "server 4242 on node1". Empty for the whole profile.
  std::string Name;
  /// Its first thread, which has what they all have in common.
  profile::Index Thread;
};

struct Partition {
  /// Each has a context.
  std::vector<Part> Parts;
  /// For each thread, the index of its part.
  std::vector<profile::Index> PartOf;
};

Partition divide(const profile::Profile &P, Split By);

/// The first that the filters left anything of. It names the profile.
const profile::Set &leadingSet(const profile::Profile &P);

} // namespace footfall::exports

#endif
