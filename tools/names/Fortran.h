// gfortran's encoding of names.

#ifndef FOOTFALL_NAMES_FORTRAN_H
#define FOOTFALL_NAMES_FORTRAN_H

#include "names/SourceNames.h"

#include <optional>

namespace footfall::names {

/// \p Symbol has none of GCC's suffixes left, but for a contained procedure's
/// number. Unless \p Of is Fortran, only a module's procedures are decoded.
std::optional<std::string> decodeFortran(llvm::StringRef Symbol, Language Of);

} // namespace footfall::names

#endif
