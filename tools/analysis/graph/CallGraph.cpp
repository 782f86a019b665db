// Calls give the counts. Costs come from each function's outermost contexts, so
// the arcs into a function add up to its total.
//
// A table of all arcs would not fit in the cache. So the parts that make them
// are first put in order of caller, and then each caller's few are added up.

#include "analysis/graph/CallGraph.h"
#include "analysis/totals/Recursion.h"
#include "analysis/totals/Stated.h"

#include <numeric>

using namespace llvm;

namespace footfall::analysis {
namespace {

/// A part is a context, a call or a stated total, numbered in that order.
class GraphBuilder {
public:
  /// \p File is None for all.
  GraphBuilder(const Profile &P, Detail Level, Index File)
      : P(P), Level(Level), File(File), FirstCall(P.Contexts.size()),
        FirstStated(FirstCall + P.Calls.size()), FunctionOf(P.Contexts.size()),
        Roles(P.Contexts.size()), Ends(P.Functions.size() + 2),
        Latest(P.Functions.size(), None) {}

  std::vector<Arc> run() {
    findParts();
    std::vector<Index> Parts = sortByCaller();
    constexpr size_t Ahead = 16;
    size_t Next = 0;
    for (Index Caller = 0; Caller <= P.Functions.size(); ++Caller) {
      size_t First = Arcs.size();
      for (; Next != Ends[Caller]; ++Next) {
        if (Next + Ahead < Parts.size())
          prefetch(Parts[Next + Ahead]);
        add(arcOf(Caller == P.Functions.size() ? None : Caller, Parts[Next]));
      }
      tidyFrom(First);
    }
    return std::move(Arcs);
  }

private:
  enum class Role : uint8_t {
    Unused,
    /// Its function is already on the stack.
    Inner,
    Part,
    /// It also stands for the call that made it, which saves a part.
    PartAndCall
  };

  static bool isOnlyCall(const profile::Call &C, const profile::Context &To) {
    return C.From == To.Parent && C.Site == To.Site && C.Count == To.Calls;
  }

  /// None comes last, as it sorts.
  size_t placeOf(Index Caller) const {
    return std::min<size_t>(Caller, P.Functions.size());
  }

  void findParts() {
    auto IsWanted = [&](profile::Position Site) {
      return File == None || Site.File == File;
    };
    auto Note = [&](Index Caller, size_t Part) {
      Found.emplace_back(placeOf(Caller), Part);
      ++Ends[placeOf(Caller) + 1];
    };
    if (File == None)
      Found.reserve(P.Contexts.size());
    StatedTotals Stated(P);
    Outermost Outer(P.Functions.size());
    for (auto [I, C] : enumerate(P.Contexts)) {
      FunctionOf[I] = C.Function;
      if (C.Function == None || C.IsCoarse)
        continue;
      if (!Outer.visit(C.Function, I, C)) {
        Roles[I] = Role::Inner;
        continue;
      }
      if (!IsWanted(C.Site) || Stated.hasArcTo(C, FunctionOf[C.Parent]))
        continue;
      Roles[I] = Role::Part;
      Note(FunctionOf[C.Parent], I);
    }
    for (auto [I, C] : enumerate(P.Calls)) {
      if (!IsWanted(C.Site) || FunctionOf[C.To] == None)
        continue;
      if (Roles[C.To] == Role::Part && isOnlyCall(C, P.Contexts[C.To]))
        Roles[C.To] = Role::PartAndCall;
      else
        Note(FunctionOf[C.From], FirstCall + I);
    }
    for (auto [I, S] : enumerate(P.Stated))
      if (IsWanted(S.Site) && S.Caller != None)
        Note(S.Caller, FirstStated + I);
  }

  std::vector<Index> sortByCaller() {
    std::partial_sum(Ends.begin(), Ends.end(), Ends.begin());
    std::vector<Index> Parts(Found.size());
    for (auto [Place, Part] : std::exchange(Found, {}))
      Parts[Ends[Place]++] = Part;
    return Parts;
  }

  void prefetch(Index Part) const {
    if (Part < FirstCall) {
      __builtin_prefetch(&P.Contexts[Part].Function);
      __builtin_prefetch(&Roles[Part]);
      __builtin_prefetch(&P.Contexts[Part].Self);
      __builtin_prefetch(&P.Contexts[Part].Total.RawCycles);
    } else if (Part < FirstStated) {
      __builtin_prefetch(&P.Calls[Part - FirstCall].From);
      __builtin_prefetch(&P.Calls[Part - FirstCall].Count);
    }
  }

  Arc arcOf(Index Caller, Index Part) const {
    if (Part < FirstCall) {
      const profile::Context &C = P.Contexts[Part];
      uint64_t Calls = Roles[Part] == Role::PartAndCall ? C.Calls : 0;
      return {Caller, C.Function, C.Site, Calls, C.Total};
    }
    if (Part >= FirstStated) {
      const profile::StatedTotal &S = P.Stated[Part - FirstStated];
      return {Caller, S.Callee, S.Site, 0, S.Total};
    }
    const profile::Call &C = P.Calls[Part - FirstCall];
    bool Reenters = Roles[C.To] == Role::Inner || leadsBack(P, C);
    return {Caller, FunctionOf[C.To], C.Site, C.Count, {}, Reenters};
  }

  /// Returns whether they are the same arc.
  static bool join(Arc &Into, const Arc &More) {
    if (Into.Caller != More.Caller || Into.Callee != More.Callee ||
        Into.Site != More.Site)
      return false;
    Into.Calls += More.Calls;
    Into.Total += More.Total;
    Into.ReentersCallee |= More.ReentersCallee;
    return true;
  }

  void add(Arc New) {
    if (Level == Detail::ByFunction)
      New.Site = {};
    Index &Known = Latest[New.Callee];
    if (Known < Arcs.size() && join(Arcs[Known], New))
      return;
    Known = Arcs.size();
    Arcs.push_back(New);
  }

  /// Sorts one caller's arcs. Those to a callee with several sites may repeat.
  void tidyFrom(size_t First) {
    std::sort(Arcs.begin() + First, Arcs.end(), [](const Arc &A, const Arc &B) {
      return std::tie(A.Callee, A.Site) < std::tie(B.Callee, B.Site);
    });
    size_t End = First;
    for (const Arc &A : drop_begin(Arcs, First)) {
      Latest[A.Callee] = None;
      if (End == First || !join(Arcs[End - 1], A))
        Arcs[End++] = A;
    }
    Arcs.resize(End);
  }

  const Profile &P;
  Detail Level;
  Index File;
  size_t FirstCall, FirstStated;
  /// By context.
  std::vector<Index> FunctionOf;
  std::vector<Role> Roles;
  /// Each wanted part, after its caller's place.
  std::vector<std::pair<Index, Index>> Found;
  /// By place: where its parts end, once they are sorted.
  std::vector<Index> Ends;
  /// By callee: the last arc to it from the caller that is being added up.
  std::vector<Index> Latest;
  std::vector<Arc> Arcs;
};

} // namespace

std::vector<Arc> buildCallGraph(const Profile &P, Detail Level) {
  return GraphBuilder(P, Level, None).run();
}

std::vector<Arc> findArcsInFile(const Profile &P, Index File) {
  return GraphBuilder(P, Detail::BySite, File).run();
}

} // namespace footfall::analysis
