// One thing to add up: a set of Footfall's, or another tool's file. A merged
// file has many, and any other file is one.

#ifndef FOOTFALL_TRACE_MEMBER_H
#define FOOTFALL_TRACE_MEMBER_H

#include "trace/Trace.h"

namespace footfall::trace {

/// Whether a set keeps its compressed chunks, which it takes to merge it.
enum class Frames : bool { Dropped, Kept };

struct Member {
  /// Of the file that it first came from.
  std::string Path;

  /// Nothing for another tool's file.
  std::optional<Trace> Set;
  std::vector<std::string> UnitFrames;
  /// The first is the Process chunk's, and the rest are of Records.
  std::vector<std::string> OtherFrames;

  /// Another tool's file, just as it was.
  std::string Bytes;
  /// What it needs of its programs: for gmon.out their symbols, and for a set
  /// from a merged file its CodeFacts.
  std::string Symbols;
  /// Since 1970; zero if it is not known.
  uint64_t ModifiedNs = 0;
  /// Of a merged file that held it. A set has its own.
  std::string Damage;

  std::string &damage() { return Set ? Set->Damage : Damage; }
  const std::string &damage() const { return Set ? Set->Damage : Damage; }
};

} // namespace footfall::trace

#endif
