// The constants of a file's merged form, which docs/file-format.md specifies.
// Only the tools write it.

#ifndef FOOTFALL_FORMAT_MERGEDFILE_H
#define FOOTFALL_FORMAT_MERGEDFILE_H

#include "footfall/format/File.h"

namespace footfall::file::merged {

/// The only version before file::Version that has this form.
constexpr uint32_t FirstVersion = 3;
/// "MANY".
constexpr Form Shape{0x594e414d};

/// Starts a set, or another tool's file. Its chunks follow.
constexpr Chunk Member{7};
/// A unit's metadata, for any of the later members.
constexpr Chunk SharedUnit{8};
/// A piece of another tool's file.
constexpr Chunk Foreign{9};
constexpr Chunk Source{10};

enum class MemberKind : uint8_t {
  Set = 0,
  /// Its process had not ended when it was merged.
  RunningSet = 1,
  Foreign = 2,
};

} // namespace footfall::file::merged

#endif
