// HTTP, which is in a module of its own. Debian's cpp-httplib brings OpenSSL
// and Brotli with it, and loading those would slow the start of every command.

#ifndef FOOTFALL_VIEWER_SERVER_HTTP_H
#define FOOTFALL_VIEWER_SERVER_HTTP_H

#include <functional>
#include <map>
#include <string>

namespace footfall::viewer {

struct HttpRequest {
  std::string Path;
  /// Empty unless there is just one such header.
  std::string Host;
  /// From the URL, and from the body of a POST.
  std::multimap<std::string, std::string> Parameters;
  /// The port that it came from, on 127.0.0.1; zero for any other address.
  int PeerPort = 0;
};

struct HttpResponse {
  int Status;
  std::string Type, Body;
  /// For a redirection.
  std::string Location = {};
};

class HttpListener {
public:
  virtual ~HttpListener() = default;

  /// Listens on 127.0.0.1 alone. Zero asks for any port. Returns the port, or
  /// zero with errno set.
  virtual int bind(int Port) = 0;
  /// Calls \p Handle from several threads, until it is stopped.
  virtual void serve(std::function<HttpResponse(HttpRequest)> Handle) = 0;
  /// From another thread. It has no effect before serve has begun.
  virtual void stop() = 0;
};

/// The module's one symbol.
extern "C" [[gnu::visibility("default")]] HttpListener *
footfall_make_listener();

} // namespace footfall::viewer

#endif
