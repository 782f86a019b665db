// Adds probes to an executable or a shared library that is already linked.

#ifndef FOOTFALL_REWRITE_REWRITE_H
#define FOOTFALL_REWRITE_REWRITE_H

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace footfall::rewrite {

struct Options {
  bool CountBlocks = false;
  bool Timeline = false;
  /// In instructions: smaller loop-free functions are left out of the timeline.
  unsigned UntimedBelow = 0;
  /// Globs for names, or for source paths after "src:".
  std::vector<std::string> Include, Exclude;
  /// Empty to look in the usual places.
  std::string DebugFile;
  /// Where the copy will look for libfootfall_rt.so.
  std::string RuntimeDirectory;
};

/// A function that cannot be moved safely. It runs as it did, without probes.
struct LeftAlone {
  std::string Name;
  /// Such as "it is too short to hold a jump".
  std::string Reason;
};

struct Outcome {
  size_t NumInstrumented = 0;
  std::vector<LeftAlone> Skipped;
};

enum class Probes : uint8_t {
  None,
  /// Some or all of its objects came from footfall-cc.
  Compiled,
  Rewritten,
};

struct Inspection {
  Probes Has = Probes::None;
  /// It names a loader, so it can be run.
  bool IsProgram = false;
  /// The separate file that names and lines would come from; often empty.
  std::string DebugFile;
  /// Some of them are in a file that dwz made, which is at hand.
  bool HasSharedEntries = false;
};

/// Quick. Fails as instrument does for a file of the wrong kind. Every message
/// starts with the path.
llvm::Expected<Inspection> inspect(llvm::StringRef Path);

/// \p Output appears whole or not at all. It may be the same path as \p Input,
/// which is then replaced.
llvm::Expected<Outcome> instrument(llvm::StringRef Input,
                                   llvm::StringRef Output, const Options &Opts);

} // namespace footfall::rewrite

#endif
