// The source lines that a name or a file stands for.

#ifndef FOOTFALL_ANALYSIS_SOURCE_ANNOTATION_H
#define FOOTFALL_ANALYSIS_SOURCE_ANNOTATION_H

#include "analysis/source/LineCosts.h"

#include "llvm/Support/Error.h"

namespace footfall::analysis {

/// Lines of one file. Either all of them have code, or none has.
struct Listing {
  enum class Kind : uint8_t { WholeFile, Function, Inlined };

  Kind Of;
  Index File;
  std::map<uint32_t, LineCost> Lines;

  bool hasCode() const {
    return !Lines.empty() && Lines.begin()->second.HasCode;
  }
};

/// For a file, one listing. For a function, its own lines, and then those that
/// were inlined into it.
llvm::Expected<std::vector<Listing>>
findListings(const Profile &P, const Flat &Figures, llvm::StringRef Query);

} // namespace footfall::analysis

#endif
