// The figures in a list's rows. They depend on what the profile has, and always
// include the one that the list is sorted by.

#ifndef FOOTFALL_REPORT_FORMAT_COLUMNS_H
#define FOOTFALL_REPORT_FORMAT_COLUMNS_H

#include "analysis/graph/CallGraph.h"
#include "report/format/Summary.h"

namespace footfall::report {

/// A value of --sort.
struct Sorting {
  llvm::StringLiteral Name;
  Extent Over;
  /// Nothing for the main one.
  std::optional<MetricId> Of;

  Column in(const Profile &P) const {
    return {Of.value_or(P.mainMetric()), Over};
  }
};

llvm::ArrayRef<Sorting> sortings();
/// As --sort spells it.
std::string nameOf(const Profile &P, Column By);

class Columns {
public:
  /// Which figure comes first, and has its share shown.
  enum class Lead : uint8_t { Self, Total };

  Columns(const Profile &P, const Flat &Totals, Column By, Lead First);

  Table makeTable(llvm::StringRef NameTitle) const;

  void fill(Table::Row &Row, const analysis::Figures &Own,
            analysis::Owner Whose) const;

  /// An arc has only totals and calls. \p OutOf, unless zero, is the callee's
  /// calls.
  void fillArc(Table::Row &Row, const analysis::Arc &A, uint64_t OutOf) const;

  /// "3 more functions with 1.2% of the time not shown; use ADVICE."
  void sayNotShown(const Page &To, size_t Count, llvm::StringRef Noun,
                   const Values &Sum, llvm::StringRef Advice) const;
  /// The same for these functions.
  void sayNotShown(const Page &To, llvm::ArrayRef<Index> Functions,
                   llvm::StringRef Advice) const;

private:
  struct Entry {
    std::string Title;
    Column Shows;
    bool IsShare = false;
    /// A narrow page can do without it.
    bool IsSpare = false;
  };

  std::string format(const Entry &E, const analysis::Figures &Own,
                     analysis::Owner Whose) const;

  const Profile &P;
  const Flat &Totals;
  MetricId Main;
  std::vector<Entry> Shown;
};

} // namespace footfall::report

#endif
