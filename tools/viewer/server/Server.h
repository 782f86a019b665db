// Serves the page and its answers to the one who has the URL.

#ifndef FOOTFALL_VIEWER_SERVER_SERVER_H
#define FOOTFALL_VIEWER_SERVER_SERVER_H

#include "viewer/server/Http.h"
#include "viewer/session/Opening.h"
#include "viewer/session/SourceRoots.h"

#include <mutex>

namespace footfall::viewer {

class Subject;

class Server {
public:
  using Loader = std::function<llvm::Expected<Opening>()>;

  /// \p Load is called at the start, and whenever the page wants fresh figures.
  Server(Loader Load, SourceRoots Sources);
  ~Server();

  /// Returns the URL. Zero asks for any port.
  llvm::Expected<std::string> listen(llvm::StringRef HttpModule, unsigned Port);
  /// Reads the profile, and serves for ever or until standard input ends.
  void run(bool EndsWithInput);

private:
  HttpResponse respond(HttpRequest Request);
  void reload();

  Loader Load;
  SourceRoots Sources;
  std::string Token;
  std::unique_ptr<HttpListener> Listener;
  /// Guards the rest.
  std::mutex Lock;
  /// Null if it could not be read, and then Problem says why.
  std::unique_ptr<Subject> Shown;
  std::string Problem;
};

} // namespace footfall::viewer

#endif
