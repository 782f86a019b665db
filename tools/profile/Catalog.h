// The program's static side, shared by all the files that go into one profile:
// modules, source files, functions and their code.

#ifndef FOOTFALL_PROFILE_CATALOG_H
#define FOOTFALL_PROFILE_CATALOG_H

#include "profile/Code.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace footfall::profile {

class Catalog {
public:
  Catalog(Profile &Out, bool KeepsFlows) : Out(Out) {
    Graphs->HasFlows = KeepsFlows;
  }

  Index addModule(const trace::Module &M);

  /// Null if the metadata makes no sense.
  Unit *addUnit(llvm::StringRef Metadata, Index Module);

  /// The instrumented function that \p Symbol means in \p From, if its module
  /// has one.
  Body *findBody(const Unit &From, llvm::StringRef Symbol) const;

  /// A function without probes. \p Module may be None.
  Index addTarget(llvm::StringRef Symbol, Index Module);

  Position positionOf(llvm::StringRef File, uint32_t Line);

  /// None unless that location of the body is in inlined code with a flow
  /// graph.
  Index inlinedSiteOf(const Body &B, uint32_t Location);

  /// Counts \p Context's passes through a measured edge, and their cycles.
  void addFlow(Index Context, Body &B, uint32_t Edge, uint64_t Count) {
    B.Sums[Edge] += Count;
    Out.Contexts[Context].Self.RawCycles += B.Weights[Edge] * Count;
    if (Graphs->HasFlows && Count)
      Out.Flows.push_back({Context, B.FirstEdge + Edge, Count});
  }

  /// Names the files, and hands the code over to the profile.
  void finish();

private:
  std::string nameOf(llvm::StringRef Symbol) const;
  Index addFunction(const trace::UnitInfo &Unit,
                    const trace::FunctionInfo &Info, Index Module);
  void addGraph(Body &B);
  void nameFiles();

  Profile &Out;
  llvm::StringMap<Index> Modules, Files, Functions, Targets, InlinedNames;
  llvm::StringMap<llvm::StringRef> SourceNames;
  /// Looking a string up by its address spares hashing it again.
  llvm::DenseMap<const char *, Index> FilesByAddress, InlinedByAddress;
  llvm::DenseMap<const Place *, Index> InlinedSites;
  std::shared_ptr<Code> Graphs = std::make_shared<Code>();
  llvm::DenseMap<Index, Body *> FirstBodies;
  llvm::DenseMap<std::pair<uint64_t, Index>, Unit *> UnitsByHash;
};

} // namespace footfall::profile

#endif
