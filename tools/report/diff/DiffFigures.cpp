// Counts are never rounded, since a gate can turn on their last digit.

#include "report/diff/DiffFigures.h"
#include "report/format/Units.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;

namespace footfall::report {

StringRef signOf(Mark M) {
  constexpr StringLiteral Signs[] = {"", "~", "!", "-", "+"};
  return Signs[static_cast<size_t>(M)];
}

Mark markOf(const Change &C) {
  return C.isSignificant() ? Mark::Changed
         : C.size()        ? Mark::WithinError
                           : Mark::Same;
}

Ink inkFor(Mark M, const Change &C) {
  if (M == Mark::Same || M == Mark::WithinError)
    return Ink::Faint;
  return C.grew() && C.isSignificant() ? Ink::Hot : Ink::Plain;
}

std::string formatDelta(const Metric &Of, double Delta) {
  constexpr double Largest = 1.8e19;
  auto Size =
      static_cast<uint64_t>(std::min(std::round(std::abs(Delta)), Largest));
  return Size ? (Delta < 0 ? "-" : "+") + formatValue(Of, Size) : "0";
}

std::string describeDelta(const Metric &Of, double Delta) {
  std::string Number = formatDelta(Of, Delta);
  return Of.isTime() ? Number : Number + " " + Of.Name;
}

std::string formatRatio(const Change &C) {
  std::optional<double> Ratio = C.ratio();
  if (!Ratio)
    return "-";
  return formatv("{0}x", format("%.*f", *Ratio < 9.9995 ? 3 : 1, *Ratio));
}

std::string formatGrowth(double Old, double New) {
  if (Old == New)
    return "0%";
  if (Old == 0)
    return "from 0";
  double Percent = 100 * (New - Old) / Old;
  constexpr int MostDecimals = 9;
  int Decimals = 1;
  while (Decimals != MostDecimals &&
         std::abs(Percent) * std::pow(10, Decimals) < 1)
    ++Decimals;
  return formatv("{0}%", format("%+.*f", Decimals, Percent));
}

std::string formatCounts(analysis::Sides<uint64_t> Counts) {
  return Counts.Old == Counts.New
             ? formatCount(Counts.Old)
             : formatCount(Counts.Old) + " -> " + formatCount(Counts.New);
}

std::vector<std::string> formatChange(const Metric &Of, const Change &C) {
  return {formatValue(Of, C.Old), formatValue(Of, C.New),
          formatDelta(Of, C.delta()), formatRatio(C)};
}

StringRef wordFor(Mark M) {
  constexpr StringLiteral Words[] = {"same", "within_error", "changed", "gone",
                                     "new"};
  return Words[static_cast<size_t>(M)];
}

StringRef wordFor(analysis::Verdict Is) {
  constexpr StringLiteral Words[] = {"passed", "within_error", "failed"};
  return Words[static_cast<size_t>(Is)];
}

} // namespace footfall::report
