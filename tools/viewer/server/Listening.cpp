// Makes a listener and its token.

#include "viewer/server/Listening.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/RandomNumberGenerator.h"

#include <dlfcn.h>

using namespace llvm;

namespace footfall::viewer {

static constexpr size_t TokenBytes = 16;

std::string Listening::url() const {
  return "http://127.0.0.1:" + itostr(Port) + "/" + Token + "/";
}

Expected<Listening> listenWithToken(StringRef HttpModule, unsigned Port) {
  void *Module = dlopen(HttpModule.str().c_str(), RTLD_NOW);
  void *Maker = Module ? dlsym(Module, "footfall_make_listener") : nullptr;
  if (!Maker)
    return createStringError(Twine(dlerror()) + "; install Footfall again");
  std::array<uint8_t, TokenBytes> Random;
  if (std::error_code Failure = getRandomBytes(Random.data(), Random.size()))
    return createStringError("cannot make a token: " + Failure.message());

  std::unique_ptr<HttpListener> Listener(
      reinterpret_cast<decltype(&footfall_make_listener)>(Maker)());
  int Bound = Listener->bind(static_cast<int>(Port));
  if (!Bound)
    return createStringError("cannot listen on port " + Twine(Port) + ": " +
                             sys::StrError() + "; choose another with --port");
  return Listening{std::move(Listener), Bound,
                   toHex(Random, /*LowerCase=*/true)};
}

} // namespace footfall::viewer
