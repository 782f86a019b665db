// The viewer as one file, which needs no server.

#ifndef FOOTFALL_VIEWER_SERVER_OFFLINE_H
#define FOOTFALL_VIEWER_SERVER_OFFLINE_H

#include "viewer/session/Opening.h"
#include "viewer/session/SourceRoots.h"

namespace footfall::viewer {

struct OfflinePage {
  std::string Html;
  /// The source files whose text it has, and those whose text was not found.
  size_t NumSources = 0, NumMissing = 0;
  /// Why it has no call graph; empty if it has.
  std::string NoGraph;
};

llvm::Expected<OfflinePage> makeOfflinePage(Opening From, SourceRoots Sources);

} // namespace footfall::viewer

#endif
