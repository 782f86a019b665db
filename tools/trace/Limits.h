// The limit on the size of other tools' files, wherever they are read from.

#ifndef FOOTFALL_TRACE_LIMITS_H
#define FOOTFALL_TRACE_LIMITS_H

#include <cstdint>

namespace footfall::trace {

/// It holds both before and after gzip is undone.
constexpr uint64_t LargestImport = uint64_t{1} << 30;
constexpr const char *LargestImportInWords = "1 GiB";

} // namespace footfall::trace

#endif
