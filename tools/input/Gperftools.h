// Gives names to a profile of gperftools', while its programs are at hand.

#ifndef FOOTFALL_INPUT_GPERFTOOLS_H
#define FOOTFALL_INPUT_GPERFTOOLS_H

#include "llvm/Support/Chrono.h"
#include "llvm/Support/Error.h"

#include <optional>

namespace footfall::input {

/// Returns it in pprof's format. \p Recorded is when the file was last written,
/// if that is known.
llvm::Expected<std::string>
convertGperftools(llvm::StringRef Bytes,
                  std::optional<llvm::sys::TimePoint<>> Recorded);

} // namespace footfall::input

#endif
