// A job that ends within the first pause shows nothing.

#include "cli/options/ProgressLine.h"

#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace footfall::cli {

analysis::Progress ProgressLine::listener() {
  if (!errs().is_displayed())
    return nullptr;
  return [this](uint64_t Done, uint64_t Total) {
    if (Clock::now() < Due || !Total)
      return;
    Due = Clock::now() + Pause;
    IsShown = true;
    errs() << ("\rfootfall: " + Job + ": " + Twine(100 * Done / Total) +
               "%\033[K")
                  .str();
  };
}

void ProgressLine::clear() {
  Due = Clock::now() + Pause;
  if (std::exchange(IsShown, false))
    errs() << "\r\033[K";
}

} // namespace footfall::cli
