// Runs the server on another machine, and brings its port here through ssh.

#ifndef FOOTFALL_VIEWER_SERVER_REMOTE_H
#define FOOTFALL_VIEWER_SERVER_REMOTE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <vector>

namespace footfall::viewer {

struct RemotePath {
  /// As ssh takes it, perhaps with "USER@".
  std::string Host;
  /// Relative to the home directory, unless it is absolute. It may be empty.
  std::string Path;
};

/// As for scp, a colon before any slash makes a path remote; but not if there
/// is such a file here.
std::optional<RemotePath> parseRemotePath(llvm::StringRef Word);

struct RemoteServer {
  /// ssh, and any options for it.
  std::vector<std::string> Ssh;
  std::string Host;
  /// It prints its URL, and ends when its standard input does.
  std::vector<std::string> Command;
  /// On this machine. Zero for any.
  unsigned Port = 0;
};

/// Tells \p Announce the URL for this machine, and waits until the link ends.
llvm::Error serveRemotely(const RemoteServer &Wanted,
                          llvm::function_ref<void(llvm::StringRef)> Announce);

} // namespace footfall::viewer

#endif
