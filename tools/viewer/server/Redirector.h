// Gets a secret URL to a browser without putting it on a command line.

#ifndef FOOTFALL_VIEWER_SERVER_REDIRECTOR_H
#define FOOTFALL_VIEWER_SERVER_REDIRECTOR_H

#include "llvm/Support/Error.h"

namespace footfall::viewer {

/// Returns a URL that redirects to \p Target once, and only for a program of
/// this user's.
llvm::Expected<std::string> redirectOnceTo(llvm::StringRef HttpModule,
                                           llvm::StringRef Target);

} // namespace footfall::viewer

#endif
