// The only file that includes httplib.h, which is slow to compile.

#include "viewer/server/Http.h"

#include <httplib.h>

namespace footfall::viewer {
namespace {

constexpr char Loopback[] = "127.0.0.1";
constexpr size_t LargestBody = 4 << 20, RequestsOnConnection = 1000;
/// An idle connection holds a thread, and holds up the server's end.
constexpr time_t IdleSeconds = 2;

HttpRequest convert(const httplib::Request &In) {
  HttpRequest Out{In.path, "", In.params};
  Out.PeerPort = In.remote_addr == Loopback ? In.remote_port : 0;
  if (In.get_header_value_count("Host") == 1)
    Out.Host = In.get_header_value("Host");
  // The library's own reading of a form drops a word that comes twice, as an
  // expansion of the call graph may.
  std::istringstream Words(In.body);
  for (std::string Word; std::getline(Words, Word, '&');)
    httplib::detail::parse_query_text(Word, Out.Parameters);
  return Out;
}

class Listener : public HttpListener {
public:
  Listener() {
    // The default is SO_REUSEPORT, with which a second server would share the
    // port and get half of the requests.
    Server.set_socket_options([](socket_t Socket) {
      int Yes = 1;
      setsockopt(Socket, SOL_SOCKET, SO_REUSEADDR, &Yes, sizeof(Yes));
    });
    Server.set_tcp_nodelay(true);
    Server.set_payload_max_length(LargestBody);
    Server.set_keep_alive_max_count(RequestsOnConnection);
    Server.set_keep_alive_timeout(IdleSeconds);
    Server.set_default_headers({{"Cache-Control", "no-store"},
                                {"Cross-Origin-Resource-Policy", "same-origin"},
                                {"Referrer-Policy", "no-referrer"},
                                {"X-Content-Type-Options", "nosniff"},
                                {"X-Frame-Options", "DENY"}});
  }

  int bind(int Port) override {
    if (Port)
      return Server.bind_to_port(Loopback, Port) ? Port : 0;
    return std::max(0, Server.bind_to_any_port(Loopback));
  }

  void serve(std::function<HttpResponse(HttpRequest)> Handle) override {
    auto Respond = [&](const httplib::Request &In, httplib::Response &Out) {
      HttpResponse Made = Handle(convert(In));
      Out.status = Made.Status;
      if (!Made.Location.empty())
        Out.set_header("Location", Made.Location);
      // The library would give a plain body Brotli's slowest compression, and
      // does not check a range against a body that is provided.
      const_cast<httplib::Request &>(In).ranges.clear();
      auto Body = std::make_shared<std::string>(std::move(Made.Body));
      Out.set_content_provider(
          Body->size(), Made.Type,
          [Body](size_t Offset, size_t Size, httplib::DataSink &Sink) {
            return Sink.write(Body->data() + Offset, Size);
          });
    };
    Server.Get(".*", Respond).Post(".*", Respond).listen_after_bind();
  }

  void stop() override { Server.stop(); }

private:
  httplib::Server Server;
};

} // namespace

HttpListener *footfall_make_listener() { return new Listener; }

} // namespace footfall::viewer
