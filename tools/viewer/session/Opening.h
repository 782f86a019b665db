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
  /// The words that make a report read the same, but for the filters. The old
  /// side's paths are apart.
  std::vector<std::string> Words, OldPaths;
};

} // namespace footfall::viewer

#endif
