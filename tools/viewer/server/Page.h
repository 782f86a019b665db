// The viewer's one HTML page, with its script and its style within it.

#ifndef FOOTFALL_VIEWER_SERVER_PAGE_H
#define FOOTFALL_VIEWER_SERVER_PAGE_H

#include "llvm/ADT/StringRef.h"

namespace footfall::viewer {

/// With \p Recording, in base 64, the page asks no server.
std::string makePage(llvm::StringRef Recording = "");

} // namespace footfall::viewer

#endif
