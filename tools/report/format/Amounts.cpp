// Chooses a format by a metric's unit, never by its name.

#include "report/format/Amounts.h"
#include "report/format/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace footfall::report {

std::string formatValue(const Metric &Of, uint64_t Value) {
  return Of.isTime()                       ? formatTime(Value)
         : Of.Unit == profile::unit::Bytes ? formatBytes(Value)
                                           : formatCount(Value);
}

std::string formatFigure(const Profile &P, MetricId Of, uint64_t Value) {
  if (!Value)
    return "-";
  return Of == metric::Cycles ? formatRounded(Value)
                              : formatValue(P.Metrics[Of], Value);
}

std::string formatEachCall(const Metric &Of, double Value) {
  return Of.Unit != profile::unit::Count && Value >= 100
             ? formatValue(Of, static_cast<uint64_t>(Value))
             : formatv("{0:F1}{1}", Value,
                       Of.Unit == profile::unit::Count ? "" : " " + Of.Unit)
                   .str();
}

std::string formatEachTime(double Ns) {
  return Ns < 100 ? formatv(Ns < 1 ? "{0:F2} ns" : "{0:F1} ns", Ns).str()
                  : formatTime(static_cast<uint64_t>(Ns));
}

std::string describeAmount(const Profile &P, MetricId Of, uint64_t Value) {
  const Metric &M = P.Metrics[Of];
  std::string Text = Value ? formatFigure(P, Of, Value) : formatValue(M, 0);
  if (M.Unit == profile::unit::Count)
    return Text + " " + M.Name;
  bool ShowsUnit = M.isTime() || M.Unit == profile::unit::Bytes;
  return Text + (ShowsUnit ? "" : " " + M.Unit) + " of " + M.Name;
}

std::string markIfEstimate(Figure Of, std::string Text) {
  return Of.Is == Figure::Estimated && Text != "-"
             ? markEstimate(std::move(Text))
             : Text;
}

std::string formatCost(const Profile &P, Figure Cost, uint64_t Samples) {
  MetricId Main = P.mainMetric();
  if (!Cost.isKnown() || !Cost.Value)
    return "-";
  std::string Text = P.Metrics[Main].isTime() && Samples
                         ? formatSampledTime(Cost.Value, Samples)
                         : formatFigure(P, Main, Cost.Value);
  return markIfEstimate(Cost, Text);
}

std::string describeShare(const Profile &P, uint64_t Part, uint64_t Whole) {
  const Metric &M = P.Metrics[P.mainMetric()];
  bool IsAdjective = M.IsOfWaits && !StringRef(M.Name).contains('-');
  return (Part ? formatShare(Part, Whole) : "0%") + " of the " + M.Name +
         (IsAdjective ? " time" : "");
}

} // namespace footfall::report
