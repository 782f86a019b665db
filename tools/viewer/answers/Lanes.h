// The timeline's tracks, gathered by thread.

#ifndef FOOTFALL_VIEWER_ANSWERS_LANES_H
#define FOOTFALL_VIEWER_ANSWERS_LANES_H

#include "analysis/totals/Flat.h"

namespace footfall::viewer {

struct Lane {
  std::string Name;
  uint32_t Tid;
  /// A thread has one in each set that its process saved.
  std::vector<const profile::Track *> Tracks;
};

/// By process, and then by thread id.
std::vector<Lane> findLanes(const analysis::Profile &P);

} // namespace footfall::viewer

#endif
