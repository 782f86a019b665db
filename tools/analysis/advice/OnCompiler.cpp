// Advice on what the compiler could do if it were let: optimise at all, inline
// a call, or vectorise a loop.

#include "analysis/advice/Advice.h"
#include "analysis/source/Loops.h"
#include "analysis/source/Sites.h"
#include "analysis/totals/UserCode.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace footfall::analysis {
namespace {

/// What a call costs, with what it keeps the optimiser from.
constexpr uint64_t CallNs = 1;
/// Inlining a function that takes longer than this would change little.
constexpr uint64_t BriefNs = 15, BriefCycles = 40;
/// Of a site's calls, one in this many may go elsewhere.
constexpr uint64_t AllOverOthers = 20;
/// A vector needs this many trips to pay.
constexpr uint64_t FewestTrips = 16;

bool hasFlag(const profile::Function &F, StringRef Flag) {
  return F.Built && StringRef(F.Built->Flags).contains(Flag);
}

void adviseOnLevel(const AdviceInput &In, std::vector<Advice> &Out) {
  Advice Found{Advice::Unoptimised, None, {}, 0};
  for (Index F : In.Figures.sorted(In.P, {In.Time}))
    if (hasFlag(In.P.Functions[F], "-O0")) {
      if (!Found.Count++) {
        Found.Function = F;
        Found.Where = In.P.Functions[F].Start;
      }
      Found.StakeNs += In.Figures.Rows[F].Self[In.Time];
    }
  if (Found.Count)
    Out.push_back(Found);
}

class CallAdviser {
public:
  explicit CallAdviser(const AdviceInput &In)
      : In(In), P(In.P), Targets(In.P), Users(In.P) {}

  void run(std::vector<Advice> &Out) {
    std::vector<bool> CallsBriefly(P.Functions.size());
    for (const profile::Context &C : P.Contexts)
      if (C.Function != None && P.Contexts[C.Parent].Function != None &&
          isBrief(C.Function))
        CallsBriefly[P.Contexts[C.Parent].Function] = true;
    for (const profile::Unit &U : P.Graphs->Units)
      for (auto [I, B] : enumerate(U.Bodies))
        // Functions that have been joined since are passed over.
        if (B.NumSites && B.Function < P.Functions.size() &&
            CallsBriefly[B.Function] &&
            P.Functions[B.Function].Symbol == U.Packed.symbol(I) &&
            !hasFlag(P.Functions[B.Function], "-O0")) {
          // The linker keeps one copy.
          CallsBriefly[B.Function] = false;
          readBody(B);
        }
    for (Sum &Each : make_second_range(ByCallee)) {
      Each.StakeNs = std::min(Each.Count * CallNs,
                              In.Figures.Rows[Each.Other].Total[In.Time] +
                                  In.Figures.Rows[Each.Function].Self[In.Time]);
      Out.push_back(std::move(Each));
    }
  }

private:
  struct Sum : Advice {
    /// Of the site that it names.
    uint64_t MostCalls = 0;
  };

  bool isBrief(Index F) {
    const FlatRow &Row = In.Figures.Rows[F];
    return Row.calls() * CallNs >= In.LeastNs && !Row.IsRecursive &&
           // std::function calls a lambda through one of the library's.
           (Users.has(F) ||
            StringRef(P.Functions[F].Symbol).contains("9_M_invoke")) &&
           Row.mean(In.Time) <= BriefNs &&
           Row.mean(metric::Cycles) <= BriefCycles;
  }

  static bool isDefinedBeside(const profile::Body &B, Index Callee) {
    return any_of(B.InUnit->Bodies, [&](const profile::Body &Other) {
      return Other.Function == Callee;
    });
  }

  bool isMainFile(Index File) const {
    return File != None &&
           sys::path::extension(P.Files[File].Path).starts_with(".c");
  }

  /// Nothing if there is no telling why the call is still there.
  std::optional<std::pair<Advice::Kind, StringRef>>
  explain(const profile::Body &B, const trace::FunctionInfo &Info,
          uint32_t Site, Index Callee) const {
    if (Info.Sites[Site].Kind == file::SiteKind::Indirect)
      return {{Advice::OneTarget, ""}};
    for (const trace::Remark &R : Info.Notes.Remarks)
      if (R.Is == trace::Remark::NotInlined && R.Of == Site)
        return {{Advice::NotInlined, R.Reason}};
    const profile::Function &From = P.Functions[B.Function],
                            &To = P.Functions[Callee];
    // The rewriter's units also list what they call.
    const bool IsBeside =
        B.InUnit->Info.IsRewritten
            ? From.Start.File == To.Start.File || !isMainFile(To.Start.File)
            : isDefinedBeside(B, Callee);
    if (IsBeside || hasFlag(From, "-flto") || !From.Built ||
        From.Built->Flags.empty())
      return std::nullopt;
    return {{Advice::OtherUnit, ""}};
  }

  void readBody(const profile::Body &B) {
    const trace::FunctionInfo Info = B.describe(/*WithNotes=*/true);
    // Sites of one line and one callee all have the calls of them all.
    DenseSet<std::pair<uint32_t, StringRef>> Seen;
    for (auto [I, Site] : enumerate(Info.Sites)) {
      if (!Seen.insert({Site.Location, calleeOf(B, Site)}).second)
        continue;
      std::vector<SiteTargets::Target> All = Targets.of(B.Function, B, Info, I);
      uint64_t Calls = 0;
      for (SiteTargets::Target Each : All)
        Calls += Each.Calls;
      if (All.empty() || (Calls - All[0].Calls) * AllOverOthers > Calls ||
          !isBrief(All[0].Function))
        continue;
      auto Why = explain(B, Info, I, All[0].Function);
      if (!Why)
        continue;
      Sum &To = ByCallee[{Why->first, All[0].Function}];
      To.Count += All[0].Calls;
      To.OutOf += Calls;
      if (All[0].Calls <= To.MostCalls)
        continue;
      To.MostCalls = All[0].Calls;
      To.Is = Why->first;
      To.Detail = Why->second;
      To.Function = B.Function;
      To.Where = userLineOf(P, B.Gauges[I].At);
      To.Other = All[0].Function;
    }
  }

  const AdviceInput &In;
  const Profile &P;
  const SiteTargets Targets;
  UserCode Users;
  std::map<std::pair<Advice::Kind, Index>, Sum> ByCallee;
};

void adviseOnLoops(const AdviceInput &In, std::vector<Advice> &Out) {
  // By line, since each function that inlined it has a copy.
  std::map<profile::Position, Advice> Found;
  for (const LoopFigures &L : listLoops(In.P)) {
    const FlatRow &Row = In.Figures.Rows[L.Function];
    if (!L.Remark || L.Remark->Is > trace::Remark::SetsErrno ||
        L.Trips < FewestTrips * L.Entries || !Row.Self[metric::Cycles])
      continue;
    const auto Is = static_cast<Advice::Kind>(
        Advice::Reordering + (L.Remark->Is - trace::Remark::Reordering));
    Advice &To = Found.try_emplace(L.Where, Advice{Is, L.Function, L.Where, 0})
                     .first->second;
    To.StakeNs += __uint128_t{Row.Self[In.Time]} * L.Self /
                  std::max(Row.Self[metric::Cycles], L.Self);
    To.Count += L.Trips;
    To.OutOf += L.Entries;
    To.Detail = L.Remark->Reason;
  }
  append_range(Out, make_second_range(Found));
}

} // namespace

void adviseOnCompiler(const AdviceInput &In, std::vector<Advice> &Out) {
  if (!In.P.Graphs)
    return;
  adviseOnLevel(In, Out);
  CallAdviser(In).run(Out);
  adviseOnLoops(In, Out);
}

} // namespace footfall::analysis
