// The figures in a list's rows. They depend on what the profile has, and always
// include the one that the list is sorted by.

#ifndef FOOTFALL_REPORT_FORMAT_COLUMNS_H
#define FOOTFALL_REPORT_FORMAT_COLUMNS_H

#include "analysis/graph/CallGraph.h"
#include "analysis/totals/Figure.h"
#include "report/format/Summary.h"

namespace footfall::report {

struct Sorting {
  llvm::StringLiteral Name;
  analysis::Order By;
};

/// As the user spells them.
llvm::ArrayRef<Sorting> sortings();
llvm::StringRef nameOf(analysis::Order By);

/// "12.3 ms", "1.23M" or "1,234", as suits the figure; "-" for zero.
std::string formatFigure(analysis::Figure F, uint64_t Value);

/// In the profile's main figure, with the number of samples if they are few.
std::string formatCost(const Profile &P, const profile::Cost &C);
uint64_t mainValue(const Profile &P, const profile::Cost &C);

/// "12.3% of the time", "none of the cycles".
std::string describeShare(const Profile &P, uint64_t Part, uint64_t Whole);

class Columns {
public:
  /// Which figure comes first, and has its share shown.
  enum class Lead : uint8_t { Self, Total };

  /// \p AreOfPaths is for the rows of a tree.
  Columns(const Profile &P, const Flat &Totals, analysis::Order By, Lead First,
          bool AreOfPaths = false);

  Table makeTable(llvm::StringRef NameTitle) const;

  /// \p Function is None for a row that is of many.
  void fill(Table::Row &Row, const analysis::Figures &Own,
            Index Function) const;

  /// An arc has only totals and calls. \p OutOf, unless zero, is the callee's
  /// calls.
  void fillArc(Table::Row &Row, const analysis::Arc &A, uint64_t OutOf) const;

  /// "3 more functions with 1.2% of the time not shown; use ADVICE."
  void sayNotShown(const Page &To, size_t Count, llvm::StringRef Noun,
                   uint64_t Value, llvm::StringRef Advice) const;
  /// The same for these functions.
  void sayNotShown(const Page &To, llvm::ArrayRef<Index> Functions,
                   llvm::StringRef Advice) const;

private:
  struct Column {
    std::string Title;
    analysis::Order Of;
    bool IsShare = false;
  };

  std::string format(const Column &C, const analysis::Figures &Own,
                     Index Function) const;

  const Profile &P;
  const Flat &Totals;
  uint64_t Whole;
  analysis::Order By;
  bool AreOfPaths;
  std::vector<Column> Shown;
};

} // namespace footfall::report

#endif
