// Adds whole profiles, such as imported ones, to another.

#ifndef FOOTFALL_PROFILE_SUM_H
#define FOOTFALL_PROFILE_SUM_H

#include "profile/Profile.h"

#include "llvm/ADT/StringMap.h"

namespace footfall::profile {

class Sum {
public:
  /// \p Part has no timeline and no flow graphs, unless it is the first.
  void add(Profile Part);
  /// Its Notes say which figures only some of the parts have.
  Profile finish();

private:
  /// What one part has.
  struct Abilities {
    std::string Format;
    size_t NumSets;
    MetricList Metrics;
    bool ArcCounts, Totals;

    bool has(MetricId Of) const {
      return Of < Metrics.size() && Metrics[Of].IsPresent;
    }
  };

  void indexFirstPart();
  static std::string keyOf(const Function &F);
  void remember(Index Function);
  Index findNamesake(const Function &F) const;
  std::vector<Index> addFunctions(std::vector<Function> &New);
  std::string settleMetric(MetricId Of);
  void settleMetrics();
  void noteGaps();

  Profile Out;
  /// Out's values, once there is a second part.
  ValueTable Own;
  std::vector<Abilities> Parts;
  llvm::StringMap<Index> Modules, Files;
  llvm::StringMap<llvm::SmallVector<Index, 1>> Exact;
  /// None where several functions have the name.
  llvm::StringMap<Index> ByName;
};

} // namespace footfall::profile

#endif
