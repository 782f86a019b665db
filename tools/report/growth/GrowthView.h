// Orders of growth, as text or JSON.

#ifndef FOOTFALL_REPORT_GROWTH_GROWTHVIEW_H
#define FOOTFALL_REPORT_GROWTH_GROWTHVIEW_H

#include "analysis/growth/Growth.h"
#include "report/format/Amounts.h"
#include "report/format/Table.h"

namespace footfall::report {

struct GrowthReport {
  /// Of the largest run.
  const Profile &P;
  const analysis::Growth &Found;
  std::optional<analysis::Order> Limit;
};

void printGrowth(const Page &To, const GrowthReport &Report, size_t MostRows);
/// The report has a limit.
void printGrowthVerdict(const Page &To, const GrowthReport &Report);
/// docs/growth.md lists its fields.
void printGrowthJson(llvm::raw_ostream &Out, const GrowthReport &Report);

} // namespace footfall::report

#endif
