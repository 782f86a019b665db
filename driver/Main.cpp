// footfall-cc and footfall-c++: rewrite the command line, then become clang.

#include "Become.h"
#include "Command.h"

#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace footfall::driver;

int main(int Count, char **Words) {
  Expected<Command> Clang = buildCommand(
      ArrayRef<const char *>(Words + 1, Words + Count), Installation(Words[0]),
      /*IsCxx=*/StringRef(FOOTFALL_WRAPPER).ends_with("++"));
  if (!Clang)
    return fail(FOOTFALL_WRAPPER, toString(Clang.takeError()));
  if (!Clang->Answer.empty()) {
    outs() << Clang->Answer;
    return 0;
  }
  if (!Clang->Warning.empty())
    WithColor::warning(errs(), FOOTFALL_WRAPPER) << Clang->Warning << '\n';
  outs() << Clang->ForCaches.Output;
  outs().flush();
  errs() << Clang->ForCaches.Error;
  return become(FOOTFALL_WRAPPER, Installation::clang() + FOOTFALL_CLANG_SUFFIX,
                Clang->Arguments, "the clang");
}
