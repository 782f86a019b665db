// A Profile while an importer fills it in. It keeps each name once, and keeps
// count of the memory that the file is asking for.

#ifndef FOOTFALL_IMPORT_DRAFT_H
#define FOOTFALL_IMPORT_DRAFT_H

#include "profile/Graph.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace footfall::imports {

namespace metric = profile::metric;
using profile::apportion;
using profile::Graph;
using profile::Index;
using profile::MetricId;
using profile::None;
using profile::Position;
using profile::Values;

/// Above this, cycles would pass for negative.
constexpr uint64_t LargestFigure = INT64_MAX;

/// Of memory, for what is made from one file.
constexpr uint64_t MostGibibytes = 2;

constexpr llvm::StringRef UnknownFunction = "[unknown]";

/// These stop at the largest number, so that a sum that is too large is seen.
void addTo(uint64_t &Sum, uint64_t More);
void addTo(Values &Sum, const Values &More);

class Draft {
public:
  /// It starts with one set, and claims no metric.
  explicit Draft(llvm::StringRef Format);

  profile::Profile Out;

  /// Says whether the file has one of the usual metrics.
  void claim(MetricId Of, bool IsPresent = true) {
    Out.Metrics[Of].IsPresent = IsPresent;
  }
  /// One of the file's own. They come before its contexts.
  MetricId addMetric(profile::Metric New);

  void addSet();
  /// Of the newest set.
  trace::Process &run() { return Out.Sets.back().Run; }
  /// The first that is noted stays.
  void noteDamage(const llvm::Twine &Damage);
  void note(const llvm::Twine &Sentence);

  /// Each gives None for an empty path.
  Index moduleFor(llvm::StringRef Path);
  Index fileFor(llvm::StringRef Path);

  /// The same one for the same symbol, module and file. Unless it is given a
  /// name, it gets one from its symbol.
  Index functionFor(llvm::StringRef Symbol, Index Module = None,
                    Position Start = {});
  /// Always a new one: two static functions can have one name.
  Index addFunction(llvm::StringRef Symbol, Index Module = None,
                    Position Start = {});

  /// In the newest set. Returns the context at the top of its tree.
  Index addThread(uint32_t Tid = 0, llvm::StringRef Name = {});
  /// \p Inlined is from inlinedSite, if inlined code made the call.
  Index contextFor(Index Parent, Index Function, Position Site = {},
                   Index Inlined = None);
  Index addContext(Index Parent, Index Function, Position Site = {});
  /// To a context's own values. \p Where is the line that has them, if known.
  void add(Index Context, const Values &Self, Position Where = {},
           Index Inlined = None);
  /// \p Where in the function \p Name, which was inlined at \p Outer, or else
  /// straight into its host. That leads to the line \p InHost.
  Index inlinedSite(llvm::StringRef Name, Position Where, Index Outer,
                    Position InHost);
  /// Estimates a tree below the context \p Top.
  void addGraph(Graph G, Index Top);

  /// For a format that does not know a line's context.
  void addToLine(Index Function, Position Where, const Values &Self);
  /// \p Top is a thread's top context. See profile::StatedTotal.
  void stateTotal(Index Top, Index Function, const Values &Total);
  void stateArc(Index Top, Index Caller, Index Callee, Position Site,
                const Values &Total);

  /// Charges for memory, or for work that the file's size does not bound.
  void spend(uint64_t Bytes) { addTo(Spent, Bytes); }
  /// What one thing's values take.
  uint64_t sizeOfValues() const {
    return Out.Metrics.size() * sizeof(uint64_t);
  }
  bool isTooLarge() const;
  llvm::Error checkSize() const;

  llvm::Expected<profile::Profile> finish();

private:
  class GraphAdder;

  void nameFunctions();
  llvm::Error checkSums() const;

  using Key = std::pair<uint64_t, uint64_t>;
  llvm::StringMap<Index> Modules, Files, Functions, InlinedNames;
  llvm::DenseMap<Key, Index> Children, Lines;
  llvm::DenseMap<Key, Index> Spots;
  llvm::DenseMap<std::pair<Key, Key>, Index> InlinedSites;
  std::vector<profile::Call> Recursions;
  profile::ValueTable Own;
  uint64_t Spent = 0;
};

} // namespace footfall::imports

#endif
