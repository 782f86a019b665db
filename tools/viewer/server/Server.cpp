// Other users of the machine can reach a port on loopback, and so can any web
// page whose host name is made to resolve to it. The token keeps out the first,
// and with the check of the Host header, the second. Any port will do in that
// header, since ssh may forward another.

#include "viewer/server/Server.h"
#include "report/format/Units.h"
#include "viewer/answers/Reply.h"
#include "viewer/server/Listening.h"
#include "viewer/server/Page.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/WithColor.h"

#include <unistd.h>

using namespace llvm;

namespace footfall::viewer {
namespace {

constexpr int Found = 200, Forbidden = 403, NotFound = 404;

bool namesLoopback(StringRef Host) {
  if (auto [Name, Port] = Host.rsplit(':'); all_of(Port, isDigit))
    Host = Name;
  return is_contained<StringRef>({"127.0.0.1", "localhost", "[::1]"},
                                 Host.lower());
}

/// Takes as long wherever they differ.
bool isSame(StringRef Given, StringRef Secret) {
  if (Given.size() != Secret.size())
    return false;
  volatile int Difference = 0;
  for (auto [A, B] : zip_equal(Given, Secret))
    Difference = Difference | (A ^ B);
  return !Difference;
}

HttpResponse plain(int Status, const char *Text) {
  return {Status, "text/plain; charset=utf-8", Text};
}

void waitForEndOfInput() {
  char Ignored[256];
  while (sys::RetryAfterSignal(-1, read, STDIN_FILENO, &Ignored[0],
                               sizeof(Ignored)) > 0)
    ;
}

} // namespace

Server::Server(Loader Load, SourceRoots Sources)
    : Load(std::move(Load)), Sources(std::move(Sources)) {}

Server::~Server() = default;

Expected<std::string> Server::listen(StringRef HttpModule, unsigned Port) {
  Expected<Listening> Made = listenWithToken(HttpModule, Port);
  if (!Made)
    return Made.takeError();
  Token = Made->Token;
  Listener = std::move(Made->Listener);
  return Made->url();
}

void Server::reload() {
  Expected<Opening> Read = Load();
  if (!Read) {
    std::string Message = toString(Read.takeError());
    if (Message != Problem)
      WithColor::error(errs(), "footfall")
          << report::printable(Message) << '\n';
    Problem = Message;
    return;
  }
  Shown.reset();
  Shown = std::make_unique<Subject>(std::move(*Read), Sources);
  Shown->anticipate();
}

HttpResponse Server::respond(HttpRequest Request) {
  if (!namesLoopback(Request.Host))
    return plain(Forbidden, "This server answers only to localhost.\n");
  auto [Given, Rest] = StringRef(Request.Path).substr(1).split('/');
  if (!isSame(Given, Token) || Request.Path.size() < Token.size() + 2)
    return plain(Forbidden, "Open the whole URL that 'footfall view' printed. "
                            "It has a new one each time that it starts.\n");
  if (Rest.empty())
    return {Found, "text/html; charset=utf-8", makePage()};
  if (!Rest.consume_front("api/"))
    return plain(NotFound, "There is no such page.\n");

  std::lock_guard Guard(Lock);
  if (Rest == "reload")
    reload();
  std::string Json;
  if (!Shown)
    Json = errorJson(Problem);
  else if (Rest == "reload")
    Json = R"({"functions":{}})";
  else
    Json = answer(*Shown, Rest, {std::move(Request.Parameters)},
                  /*DescribesFunctions=*/true)
               .Json;
  if (Shown)
    Shown->anticipate();
  return {Found, "application/json", std::move(Json)};
}

void Server::run(bool EndsWithInput) {
  // The page can load meanwhile. Its questions wait for the lock.
  std::unique_lock Guard(Lock);
  std::future<void> Serving = std::async(std::launch::async, [&] {
    Listener->serve([&](HttpRequest In) { return respond(std::move(In)); });
  });
  reload();
  Guard.unlock();
  if (!EndsWithInput)
    return Serving.wait();
  waitForEndOfInput();
  do
    Listener->stop();
  while (Serving.wait_for(std::chrono::milliseconds(50)) !=
         std::future_status::ready);
}

} // namespace footfall::viewer
