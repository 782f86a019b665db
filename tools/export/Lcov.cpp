// A record for each source file, with what never ran as well as what did.
// Functions go by their symbols, as in gcov: a comma would end a name.
//
// Version 2 refuses records that seem to contradict the lines, as inlining and
// templates make some do. Those are left out, and the lines stay as they are.

#include "export/Lcov.h"
#include "analysis/source/Lines.h"
#include "instrument/Demangle.h"
#include "report/format/Units.h"

#include <set>

using namespace llvm;
using namespace footfall::profile;
using footfall::analysis::LineMap;

namespace footfall::exports {
namespace {

using LineRange = iterator_range<LineMap::const_iterator>;

struct Entered {
  uint32_t Line;
  bool NamesLambda;
  uint64_t Calls = 0;
};
/// Copies of a header's static function share an entry.
using FunctionMap = std::map<std::string, Entered>;

std::vector<FunctionMap> listFunctions(const Profile &P, ArrayRef<Line> Lines) {
  // One without lines was built at function granularity.
  std::vector<bool> HasLines(P.Functions.size());
  for (const Line &L : Lines)
    if (L.Count)
      HasLines[L.Function] = true;
  analysis::Flat Figures = analysis::flatten(P);
  std::vector<FunctionMap> ByFile(P.Files.size());
  for (auto [I, F] : enumerate(P.Functions)) {
    if (!HasLines[I] || !F.HasCalls || F.Start.File == None || !F.Start.Line)
      continue;
    std::string Name = report::printable(F.Symbol.empty() ? F.Name : F.Symbol);
    std::replace(Name.begin(), Name.end(), ',', ';');
    ByFile[F.Start.File]
        .try_emplace(Name,
                     Entered{F.Start.Line,
                             instrument::findLambda(F.Name) != StringRef::npos})
        .first->second.Calls += Figures.Rows[I].calls();
  }
  return ByFile;
}

/// Version 2 takes a function to reach up to the next one's start, and those of
/// one start for one function. With --demangle-cpp it reaches on past any that
/// names a lambda. Version 1 cannot be told where they end.
void dropIdleAmongHits(FunctionMap &Functions, LineRange Lines) {
  std::map<uint32_t, bool> WasCalled;
  std::set<uint32_t> Hit, Dropped, Lambdas;
  for (const Entered &F : make_second_range(Functions)) {
    WasCalled[F.Line] |= F.Calls != 0;
    if (F.NamesLambda)
      Lambdas.insert(F.Line);
  }
  for (const auto &[Where, Figures] : Lines)
    if (Figures.Count != 0U)
      Hit.insert(Where.Line);
  uint32_t Next = UINT32_MAX, NextPlain = UINT32_MAX;
  for (auto [Start, Called] : reverse(WasCalled)) {
    if (auto It = Hit.lower_bound(Start);
        Called != (It != Hit.end() && *It < (Called ? Next : NextPlain))) {
      Dropped.insert(Start);
      continue;
    }
    Next = Start;
    NextPlain = Lambdas.contains(Start) ? NextPlain : Start;
  }
  std::erase_if(Functions, [&](const auto &Each) {
    return Dropped.contains(Each.second.Line);
  });
}

void writeFunctions(raw_ostream &Out, const FunctionMap &Functions) {
  size_t NumHit = 0;
  for (const auto &[Name, F] : Functions)
    Out << "FN:" << F.Line << ',' << Name << '\n';
  for (const auto &[Name, F] : Functions) {
    Out << "FNDA:" << F.Calls << ',' << Name << '\n';
    NumHit += F.Calls != 0;
  }
  Out << "FNF:" << Functions.size() << "\nFNH:" << NumHit << '\n';
}

void writeBranches(raw_ostream &Out, LineRange Lines) {
  size_t NumFound = 0, NumHit = 0;
  auto WasReached = [](ArrayRef<Way> Ways) {
    return any_of(Ways, [](const Way &W) { return W.Count; });
  };
  for (const auto &[Where, Figures] : Lines) {
    if (any_of(Figures.Branches, WasReached) != (Figures.Count != 0U))
      continue;
    for (auto [Block, Ways] : enumerate(Figures.Branches))
      for (auto [Number, W] : enumerate(Ways)) {
        Out << "BRDA:" << Where.Line << ',' << Block << ',' << Number << ','
            << (WasReached(Ways) ? std::to_string(W.Count) : "-") << '\n';
        ++NumFound;
        NumHit += W.Count != 0;
      }
  }
  Out << "BRF:" << NumFound << "\nBRH:" << NumHit << '\n';
}

void writeLines(raw_ostream &Out, LineRange Lines) {
  size_t NumFound = 0, NumHit = 0;
  for (const auto &[Where, Figures] : Lines) {
    Out << "DA:" << Where.Line << ',' << *Figures.Count << '\n';
    ++NumFound;
    NumHit += Figures.Count != 0U;
  }
  Out << "LF:" << NumFound << "\nLH:" << NumHit << '\n';
}

} // namespace

void writeLcov(raw_ostream &Out, const Profile &P, ArrayRef<Line> Lines) {
  std::vector<FunctionMap> Functions = listFunctions(P, Lines);
  LineMap Sums = analysis::sumLines(Lines);
  std::erase_if(Sums, [](const auto &Each) { return !Each.second.Count; });
  for (Index File = 0; File != P.Files.size(); ++File) {
    // Line 0 is code that the compiler gave no line.
    LineRange Own(Sums.lower_bound({File, 1}), Sums.lower_bound({File + 1, 0}));
    if (Own.empty())
      continue;
    Out << "TN:\nSF:" << report::printable(P.Files[File].Path) << '\n';
    dropIdleAmongHits(Functions[File], Own);
    writeFunctions(Out, Functions[File]);
    writeBranches(Out, Own);
    writeLines(Out, Own);
    Out << "end_of_record\n";
  }
}

} // namespace footfall::exports
