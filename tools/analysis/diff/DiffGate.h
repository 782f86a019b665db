// Decides whether totals grew by more than their limits.

#ifndef FOOTFALL_ANALYSIS_DIFF_DIFFGATE_H
#define FOOTFALL_ANALYSIS_DIFF_DIFFGATE_H

#include "analysis/diff/Diff.h"

#include "llvm/Support/Error.h"

namespace footfall::analysis {

/// A share of the old total, in parts of Whole. It is exact, so that growth of
/// just the limit passes.
struct GrowthLimit {
  static constexpr uint64_t Whole = 100'000'000'000;
  uint64_t Parts = 0;

  double percent() const { return 100 * static_cast<double>(Parts) / Whole; }
  bool isPassedBy(const Change &C) const {
    return C.grew() &&
           __uint128_t{C.size()} * Whole > __uint128_t{C.Old} * Parts;
  }
};

/// "2%", "0.25%" or "0".
std::optional<GrowthLimit> parseGrowthLimit(llvm::StringRef Text);

/// Which set has less than it should of a metric, and why; or empty.
std::string findLoss(const Profile &P, MetricId Of);

enum class Verdict : uint8_t {
  Passed,
  /// Over the limit, but sampling alone would explain the difference.
  WithinError,
  Failed,
};

struct Limit {
  MetricId Of;
  GrowthLimit Most;
  Verdict Is = Verdict::Passed;
};

/// What the times show, and the counts that were judged do not.
struct Slowdown {
  /// Without any wait for a processor.
  Change Time;
  /// Whose own time grew most. It may be None.
  Index Function;
};

struct Gate {
  /// Never empty.
  std::vector<Limit> Limits;
  /// The worst of theirs.
  Verdict Is = Verdict::Passed;
  std::optional<Slowdown> Slower;
};

struct GateRules {
  bool AllowsIncomplete = false, AllowsOtherBuild = false;
  /// Where both sides count their iterations, the totals are for as many as
  /// the new side had.
  bool IsForEachIteration = false;
};

/// The metric that --footfall-benchmarks records.
constexpr llvm::StringLiteral Iterations = "iterations";

/// One each, unless both sides counted some.
Sides<uint64_t> iterationsOf(const Diff &D);
/// In the metric of \p D.
Change totalToJudge(const Diff &D, GateRules Rules);

/// It is an error if a total cannot be trusted. A run that crashed half way
/// would otherwise pass as a fast one. Both sides have each limit's metric.
llvm::Expected<Gate> judgeGrowth(const Diff &D, std::vector<Limit> Limits,
                                 GateRules Rules);

} // namespace footfall::analysis

#endif
