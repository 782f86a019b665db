// The program's static side, shared by all the files that go into one profile:
// modules, source files, functions and their code.

#ifndef FOOTFALL_PROFILE_CATALOG_H
#define FOOTFALL_PROFILE_CATALOG_H

#include "profile/Code.h"
#include "trace/Trace.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

namespace footfall::profile {

/// The name of a function for code of which nothing is known.
constexpr llvm::StringLiteral UnknownCode = "[unknown code]";

class Catalog {
public:
  Catalog(Profile &Out, bool KeepsFlows) : Out(Out) {
    Graphs->HasFlows = KeepsFlows;
  }

  Index addModule(const trace::Module &M);

  /// Takes each one's record and module. Gives null for one that makes no
  /// sense.
  std::vector<Unit *> addUnits(llvm::ArrayRef<trace::Unit> Records,
                               llvm::ArrayRef<Index> InModules);

  /// The instrumented function that \p Symbol means in \p From, if its module
  /// has one.
  Body *findBody(const Unit &From, llvm::StringRef Symbol) const;

  /// Whether \p Symbol is its own, or one of its aliases.
  bool isNameOf(const Body &B, llvm::StringRef Symbol) const {
    return Symbol == Out.Functions[B.Function].Symbol ||
           Aliases.contains({&B, Symbol});
  }

  /// A function without probes. \p Module may be None.
  Index addTarget(llvm::StringRef Symbol, Index Module);

  /// None if no code with probes calls one of that name.
  Index findTarget(llvm::StringRef Symbol) const;
  /// One that was sampled below a call. Another module's of that name is
  /// another.
  Index addInner(llvm::StringRef Symbol, Index Module);

  /// Calls \p Visit with each function that has probes, and each name of it.
  void
  forEachName(llvm::function_ref<void(Index, llvm::StringRef)> Visit) const;

  /// Calls \p Visit with each body that has more than one name, and each of the
  /// others.
  void forEachAlias(
      llvm::function_ref<void(const Body &, llvm::StringRef)> Visit) const {
    for (auto [B, Alias] : Aliases)
      Visit(*B, Alias);
  }

  /// \p Frames are innermost first.
  CallSite siteOf(llvm::ArrayRef<trace::SourceFrame> Frames);

  /// Adds to one of \p B's gauges, and returns the cycles of that.
  uint64_t addFlow(Index Context, Body &B, uint32_t Number, uint64_t Count) {
    if (!B.HasGraph || !Count)
      return 0;
    B.Gauges[Number].Sum += Count;
    if (Graphs->HasFlows)
      Out.Flows.push_back({Context, B.FirstGauge + Number, Count});
    return B.Gauges[Number].Weight * Count;
  }

  /// Names the functions and files, and hands the code over to the profile.
  void finish();

private:
  Position positionOf(llvm::StringRef File, uint32_t Line);
  Index addFile(llvm::StringRef Path);
  Index addInlinedName(llvm::StringRef Name);
  void addPlaces(Body &B, const trace::FunctionInfo &Info);
  std::string nameOf(llvm::StringRef Symbol) const;
  void addFunction(Body &B, const trace::FunctionInfo &Info);
  Unit *adopt(Unit New);
  void addGraph(Body &B);
  void placeSites(Body &B, const trace::FunctionInfo &Info);
  Index inlinedSiteOf(const Body &B, const trace::FunctionInfo &Info,
                      uint32_t Location, llvm::MutableArrayRef<Index> Known);
  void nameFiles();

  Profile &Out;
  llvm::StringMap<Index> Modules, Files, Targets, InlinedNames;
  llvm::StringMap<llvm::StringRef> SourceNames;
  /// Looking a string up by its address spares hashing it again.
  llvm::DenseMap<const char *, Index> FilesByAddress, InlinedByAddress;
  std::shared_ptr<Code> Graphs = std::make_shared<Code>();
  /// Of each function, by hashes of what makes it that function.
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, Body *> FirstBodies;
  llvm::DenseSet<std::pair<const Body *, llvm::StringRef>> Aliases;
  llvm::DenseMap<std::pair<uint64_t, Index>, Unit *> UnitsByHash;
  /// Those of sampled addresses, by their fields.
  llvm::DenseMap<std::tuple<Index, uint32_t, Index, Index>, Index> InlinedSites;
};

} // namespace footfall::profile

#endif
