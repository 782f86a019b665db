// Makes one file from many.

#ifndef FOOTFALL_INPUT_MERGE_H
#define FOOTFALL_INPUT_MERGE_H

#include "analysis/source/Sources.h"
#include "input/Load.h"

namespace footfall::input {

struct MergeOptions {
  /// The file that the result is to replace, if any. It may be an input.
  llvm::StringRef Output;
  bool EmbedsSources = false;
  analysis::PathMap SourceMap;
};

/// The first of some things that went wrong, and how many there were.
struct Mishaps {
  static constexpr size_t MostKept = 5;
  std::vector<std::string> First;
  size_t Count = 0;

  void add(std::string What) {
    if (Count++ < MostKept)
      First.push_back(std::move(What));
  }
};

struct MergeOutcome {
  /// Each is a path and what is wrong with it.
  Mishaps Incomplete;
  /// The paths of sources that could not be embedded.
  Mishaps Changed, Missing, TooLarge;
  size_t NumSources = 0;
};

/// After an error, what was written is of no use.
llvm::Expected<MergeOutcome>
merge(const Selection &Wanted, const MergeOptions &How, llvm::raw_ostream &Out);

} // namespace footfall::input

#endif
