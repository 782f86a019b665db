// Finds the file that holds a stripped program's symbols and lines.

#ifndef FOOTFALL_OBJECT_DEBUGFILE_H
#define FOOTFALL_OBJECT_DEBUGFILE_H

#include "object/ElfFile.h"

#include <optional>

namespace footfall::objects {

constexpr llvm::StringLiteral PackagedDebugFiles = "/usr/lib/debug";

/// Where a package would put it. Empty without an id.
std::string packagedDebugFile(llvm::StringRef BuildId);

/// In hexadecimal; empty if it has none.
std::string buildIdOf(const ElfFile &File);
std::string buildIdInNotes(llvm::StringRef Notes);

/// The one at \p Given, which must match, or else the one that a debugger would
/// use. Nothing if there is none, or if \p Program has its own information.
llvm::Expected<std::optional<ElfFile>> openDebugFile(const ElfFile &Program,
                                                     llvm::StringRef Given);

} // namespace footfall::objects

#endif
