// Finds functions by a part of their names, as --filter and the viewer's search
// do.

#ifndef FOOTFALL_ANALYSIS_TOTALS_SEARCH_H
#define FOOTFALL_ANALYSIS_TOTALS_SEARCH_H

#include "analysis/totals/Figures.h"

namespace footfall::analysis {

/// Case does not matter, and "..." stands for anything, as in a name that a
/// report has shortened.
class Search {
public:
  explicit Search(llvm::StringRef Text);

  bool matches(llvm::StringRef Name) const;
  /// In any of the forms in which its name is ever shown, or as its symbol.
  bool matches(const profile::Function &F) const;
  /// One for each of the profile's functions.
  std::vector<bool> matchAll(const Profile &P) const;

private:
  std::string Text;
  /// In lower case: the stretches between the dots, and a word of one.
  std::vector<std::string> Pieces;
  std::string Word;
};

} // namespace footfall::analysis

#endif
