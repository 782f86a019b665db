// What is shown beside each line of source.

#ifndef FOOTFALL_REPORT_FORMAT_MARGINS_H
#define FOOTFALL_REPORT_FORMAT_MARGINS_H

#include "analysis/source/Annotation.h"
#include "report/format/Summary.h"

namespace footfall::report {

struct Margin {
  std::vector<std::string> Figures;
  Ink Colour = Ink::Plain;
  /// After the source: how its loops and branches went.
  std::string Note;
};

struct Margins {
  std::vector<std::string> Titles;
  std::map<uint32_t, Margin> Lines;
  /// Whether it has those columns.
  bool HasCounts = false, HasTotals = false, HasEach = false;
};

/// For lines that have counts: time if enough samples fell on them, or else
/// cycles.
MetricId leadingMetric(const Profile &P,
                       llvm::ArrayRef<analysis::Listing> Listings);

/// Of a metric that lines do not have, the margin has what there is: the totals
/// at each function's first line and at call sites.
Margins makeMargins(const Profile &P, const Flat &Figures,
                    const analysis::Listing &Lines, MetricId Leading);

} // namespace footfall::report

#endif
