// Finds the text of a source file, and says whether it is what was compiled.

#ifndef FOOTFALL_ANALYSIS_SOURCE_SOURCES_H
#define FOOTFALL_ANALYSIS_SOURCE_SOURCES_H

#include "analysis/totals/Flat.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace footfall::analysis {

/// Each pair is the start of a path in the profile, and what to put for it.
using PathMap = std::vector<std::pair<std::string, std::string>>;

struct Source {
  enum class State : uint8_t {
    Missing,
    /// Its digest is the one from the build.
    Same,
    /// The profile has no digest, and nothing suggests a change.
    Unchecked,
    Changed,
  };

  State Is = State::Missing;
  /// Where it was read from; empty if that was the profile.
  std::string Path;
  std::string Text;
  /// A sentence for the user if it is missing or changed.
  std::string Warning;
};

/// Tries the profile's own copy, the mapped paths, the path from the build, and
/// the file's name below the current directory. It prefers one that is
/// unchanged. \p MayRead, if given, is asked about each path with its links
/// resolved, before the file is opened.
Source findSource(const Profile &P, Index File, const PathMap &Map,
                  llvm::function_ref<bool(llvm::StringRef)> MayRead = {});
/// The same, for one that need not be among the profile's.
Source findSource(const Profile &P, const profile::File &F, const PathMap &Map,
                  llvm::function_ref<bool(llvm::StringRef)> MayRead = {});

} // namespace footfall::analysis

#endif
