// So much of a metric, in words that suit its unit.

#ifndef FOOTFALL_REPORT_FORMAT_AMOUNTS_H
#define FOOTFALL_REPORT_FORMAT_AMOUNTS_H

#include "analysis/totals/Flat.h"

namespace footfall::report {

namespace metric = profile::metric;
using analysis::Column;
using analysis::Extent;
using analysis::Figure;
using analysis::Flat;
using profile::Index;
using profile::Metric;
using profile::MetricId;
using profile::None;
using profile::Profile;
using profile::Values;

/// "12.3 ms", "4.10 kB" or "1,234". Counts are exact.
std::string formatValue(const Metric &Of, uint64_t Value);
/// The same for a table, with cycles rounded, and "-" for zero.
std::string formatFigure(const Profile &P, MetricId Of, uint64_t Value);
/// A mean, which keeps a decimal where a whole number would say too little.
std::string formatEachCall(const Metric &Of, double Value);
/// "12.3 ms of cpu", "1,234 rows".
std::string describeAmount(const Profile &P, MetricId Of, uint64_t Value);

/// \p Text, which shows \p Of, with a "~" if that is an estimate.
std::string markIfEstimate(Figure Of, std::string Text);

/// In the profile's main metric. A time that rests on few \p Samples says so,
/// an estimate has a "~", and what is not known is "-".
std::string formatCost(const Profile &P, Figure Cost, uint64_t Samples);

/// "12.3% of the time", in the main metric.
std::string describeShare(const Profile &P, uint64_t Part, uint64_t Whole);

/// That of one execution of a line, which may be far below a nanosecond.
std::string formatEachTime(double Ns);

} // namespace footfall::report

#endif
