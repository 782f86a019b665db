// GNAT's encoding of names.

#ifndef FOOTFALL_NAMES_ADA_H
#define FOOTFALL_NAMES_ADA_H

#include "names/SourceNames.h"

#include <optional>

namespace footfall::names {

/// \p Symbol has none of GCC's suffixes left, but for a nested subprogram's
/// number. The less \p Of says, the surer the symbol itself has to be.
std::optional<std::string> decodeAda(llvm::StringRef Symbol, Language Of);

} // namespace footfall::names

#endif
