// What the command line gives the viewer to start from.

#ifndef FOOTFALL_VIEWER_SESSION_OPENING_H
#define FOOTFALL_VIEWER_SESSION_OPENING_H

#include "analysis/diff/Comparable.h"

namespace footfall::viewer {

struct Opening {
  analysis::Comparable Read;
  /// The page can take these away again, unless Read has had them applied.
  analysis::Filters Given;
  /// The metric that the page opens on; empty for the usual one.
  std::string Metric;
  /// The old side has none unless this is a comparison.
  analysis::Sides<std::vector<std::string>> Paths;
  /// The other words that make a report read the same, but for the filters.
  std::vector<std::string> Words;
  /// The files changed while they were being read.
  bool IsBehind = false;
  /// As from footfall growth, or empty.
  std::string GrowthJson;
};

} // namespace footfall::viewer

#endif
