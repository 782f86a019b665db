// The program's static side, shared by all the files that go into one profile:
// modules, source files, functions, and the sums from which lines are counted.

#ifndef FOOTFALL_PROFILE_CATALOG_H
#define FOOTFALL_PROFILE_CATALOG_H

#include "profile/FlowSolver.h"
#include "profile/Profile.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

#include <deque>

namespace footfall::profile {

/// One compiled copy of a function.
struct Body {
  const trace::FunctionInfo *Info;
  Index Function;

  /// Empty at function granularity.
  std::optional<FlowSolver> Solver;
  /// The edges that are measured, and for each edge its weight and its sum.
  std::vector<uint32_t> EntryEdges, SiteEdges, CounterEdges;
  std::vector<uint64_t> Weights, Sums;

  /// Adds to the sums, and returns the cycles that this accounts for.
  uint64_t addFlow(uint32_t Edge, uint64_t Count) {
    Sums[Edge] += Count;
    return Weights[Edge] * Count;
  }
};

struct Unit {
  std::unique_ptr<trace::UnitInfo> Info;
  std::vector<Body> Bodies;
  Index Module = None;
};

class Catalog {
public:
  explicit Catalog(Profile &Out) : Out(Out) {}

  Index addModule(const trace::Module &M);

  /// Null if the metadata makes no sense.
  Unit *addUnit(llvm::StringRef Metadata, Index Module);

  /// The instrumented function that \p Symbol means in \p From, if its module
  /// has one.
  Body *findBody(const Unit &From, llvm::StringRef Symbol) const;

  /// A function without probes. \p Module may be None.
  Index addTarget(llvm::StringRef Symbol, Index Module);

  Position positionOf(llvm::StringRef File, uint32_t Line);

  /// Counts the lines, and names the files.
  void finish();

private:
  std::string nameOf(llvm::StringRef Symbol) const;
  Index addFunction(const trace::UnitInfo &Unit,
                    const trace::FunctionInfo &Info, Index Module);
  void addLines(Body &B);
  void nameFiles();

  Profile &Out;
  llvm::StringMap<Index> Modules, Files, Functions, Targets, InlinedNames;
  llvm::StringMap<llvm::StringRef> SourceNames;
  /// Looking a path up by its address spares hashing it again.
  llvm::DenseMap<const char *, Index> FilesByAddress;
  std::deque<Unit> Units;
  llvm::DenseMap<Index, Body *> FirstBodies;
  llvm::DenseMap<std::pair<uint64_t, Index>, Unit *> UnitsByHash;
};

} // namespace footfall::profile

#endif
