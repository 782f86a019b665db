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

  /// Takes each one's metadata and module. Gives null for one that makes no
  /// sense.
  std::vector<Unit *>
  addUnits(llvm::ArrayRef<std::pair<llvm::StringRef, Index>> Records);

  /// The instrumented function that \p Symbol means in \p From, if its module
  /// has one.
  Body *findBody(const Unit &From, llvm::StringRef Symbol) const;

  /// A function without probes. \p Module may be None.
  Index addTarget(llvm::StringRef Symbol, Index Module);

  /// Adds to one of \p B's gauges, and the cycles of that to \p Context.
  void addFlow(Index Context, Body &B, uint32_t Number, uint64_t Count) {
    if (!B.HasGraph || !Count)
      return;
    B.Gauges[Number].Sum += Count;
    Out.Contexts[Context].Self.RawCycles += B.Gauges[Number].Weight * Count;
    if (Graphs->HasFlows)
      Out.Flows.push_back({Context, B.FirstGauge + Number, Count});
  }

  /// Names the functions and files, and hands the code over to the profile.
  void finish();

private:
  Position positionOf(llvm::StringRef File, uint32_t Line);
  std::string nameOf(llvm::StringRef Symbol) const;
  Index addFunction(const trace::UnitInfo &Unit,
                    const trace::FunctionInfo &Info, Index Module);
  Unit *adopt(Unit New);
  void addGraph(Body &B);
  void placeSites(Body &B);
  Index inlinedSiteOf(const Body &B, uint32_t Location,
                      llvm::MutableArrayRef<Index> Known);
  void nameFiles();

  Profile &Out;
  llvm::StringMap<Index> Modules, Files, Functions, Targets, InlinedNames;
  llvm::StringMap<llvm::StringRef> SourceNames;
  /// Looking a string up by its address spares hashing it again.
  llvm::DenseMap<const char *, Index> FilesByAddress, InlinedByAddress;
  std::shared_ptr<Code> Graphs = std::make_shared<Code>();
  llvm::DenseMap<Index, Body *> FirstBodies;
  llvm::DenseMap<std::pair<uint64_t, Index>, Unit *> UnitsByHash;
};

} // namespace footfall::profile

#endif
