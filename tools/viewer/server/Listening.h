// What the viewer's two servers both start with.

#ifndef FOOTFALL_VIEWER_SERVER_LISTENING_H
#define FOOTFALL_VIEWER_SERVER_LISTENING_H

#include "viewer/server/Http.h"

#include "llvm/Support/Error.h"

#include <memory>

namespace footfall::viewer {

struct Listening {
  std::unique_ptr<HttpListener> Listener;
  int Port;
  /// Random, and the first part of every path.
  std::string Token;

  std::string url() const;
};

/// Loads the HTTP module, and binds a port on loopback. Zero asks for any.
llvm::Expected<Listening> listenWithToken(llvm::StringRef HttpModule,
                                          unsigned Port);

} // namespace footfall::viewer

#endif
