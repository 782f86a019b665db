// The figures of any row of any view: which of them are known, and how rows
// rank. Every output asks here, so that none can disagree with another.

#ifndef FOOTFALL_ANALYSIS_TOTALS_FIGURES_H
#define FOOTFALL_ANALYSIS_TOTALS_FIGURES_H

#include "profile/Profile.h"

#include <array>

namespace footfall::analysis {

namespace metric = profile::metric;
using profile::Index;
using profile::Metric;
using profile::MetricId;
using profile::None;
using profile::Profile;
using profile::Values;

/// A figure that rests on fewer samples than this says so.
constexpr uint64_t FewSamples = 30;

/// For a message about a profile that has no cycles or lines.
constexpr llvm::StringLiteral HowToCountCycles =
    "build with --footfall-granularity=block, or use 'footfall run "
    "--granularity block'";

constexpr llvm::StringLiteral HowToRecordHeap =
    "use 'footfall run --heap', or link with --footfall-heap";

enum class Extent : uint8_t {
  Self,
  /// With what it called.
  Total,
  /// The total for each call.
  Mean
};

/// Names one figure of a row.
struct Column {
  MetricId Of;
  Extent Over = Extent::Self;

  bool operator==(const Column &) const = default;
};

struct Figures {
  Values Self, Total;

  uint64_t calls() const { return Self[metric::Calls]; }
  /// Those that such a figure comes from.
  const Values &over(Extent E) const {
    return E == Extent::Self ? Self : Total;
  }

  /// Whether or not it is known. A mean is rounded down.
  uint64_t operator[](Column C) const {
    if (C.Over == Extent::Mean)
      return calls() ? Total[C.Of] / calls() : 0;
    return over(C.Over)[C.Of];
  }
  double mean(MetricId Of) const {
    return calls() ? static_cast<double>(Total[Of]) / calls() : 0;
  }

  Figures &operator+=(const Figures &More) {
    Self += More.Self;
    Total += More.Total;
    return *this;
  }
};

/// What a row's figures are of.
struct Owner {
  enum Kind : uint8_t { Whole, Path, Arc };

  /// For an arc, the callee. None for a row of many functions.
  Index Function = None;
  Kind Part = Whole;
  /// For a path.
  bool IsCoarse = false;
  /// It is a line, or an instruction.
  bool IsWithinFunction = false;
};

struct Figure {
  enum Status : uint8_t {
    Unknown,
    /// The function has no counters for it, so it adds nothing to any sum.
    NotCounted,
    Estimated,
    Measured,
  };

  uint64_t Value = 0;
  Status Is = Unknown;

  bool isKnown() const { return Is >= Estimated; }
  std::optional<uint64_t> known() const {
    return isKnown() ? std::optional(Value) : std::nullopt;
  }
};

Figure figureOf(const Profile &P, const Figures &Row, Column C, Owner Of = {});

/// For JSON and CSV, whose readers add calls up: uncounted ones are none.
std::optional<uint64_t> valueForScripts(const Profile &P, const Figures &Row,
                                        Column C, Owner Of);

/// How many samples a figure's time rests on. What was divided up by sampled
/// addresses has only as many as there were of those.
uint64_t samplesBehind(const Profile &P, const Figures &Row, Extent Over,
                       Owner Of);

/// One run's cost must not be spread over the calls of several, nor that of all
/// of a function's calls over those that were counted.
inline bool dividesByCalls(const Profile &P, const Figures &Row, MetricId Of,
                           Index Function) {
  return Row.calls() && !P.Metrics[Of].IsUneven &&
         !P.Metrics[metric::Calls].IsUneven &&
         (Function == None || P.Metrics[Of].IsExact ||
          !P.Functions[Function].HasUncountedCalls);
}

/// Whether the arcs into \p Callee have counts.
bool hasCallsTo(const Profile &P, Index Callee);

/// The metrics that are not usual, less those that any run has and this one has
/// little of, and those of waits.
std::vector<MetricId> notableMetrics(const Profile &P);

/// Whether time is divided into running and waiting.
inline bool isTimeSplit(const Profile &P) {
  return P.has(metric::Time) && P.has(metric::Running) &&
         P.has(metric::Waiting);
}

/// Greater is better. Most rows have no samples of their own, so other figures
/// break ties.
using Rank = std::array<uint64_t, 8>;
Rank rankOf(const Figures &Row, Column By);

/// As the last part of a rank, it puts names in alphabetical order.
struct NameOrder {
  std::string_view Name;

  bool operator==(const NameOrder &) const = default;
  auto operator<=>(const NameOrder &Other) const { return Other.Name <=> Name; }
};

/// Puts the best first. Items of equal rank keep their order.
template <typename Item, typename Ranker>
void sortByRank(std::vector<Item> &Items, Ranker RankOf) {
  if (Items.size() < 2)
    return;
  std::vector<std::pair<decltype(RankOf(Items[0])), size_t>> Ranked;
  Ranked.reserve(Items.size());
  for (auto [I, Each] : llvm::enumerate(Items))
    Ranked.emplace_back(RankOf(Each), ~I);
  llvm::sort(Ranked, std::greater());
  std::vector<Item> Sorted;
  Sorted.reserve(Items.size());
  for (const auto &Each : Ranked)
    Sorted.push_back(std::move(Items[~Each.second]));
  Items = std::move(Sorted);
}

} // namespace footfall::analysis

#endif
