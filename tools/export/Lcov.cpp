// A record for each source file, with what never ran as well as what did.
// Functions go by their symbols, as in gcov: a comma would end a name.

#include "export/Lcov.h"
#include "analysis/source/Lines.h"
#include "report/format/Units.h"

using namespace llvm;
using namespace footfall::profile;
using footfall::analysis::LineMap;

namespace footfall::exports {
namespace {

using LineRange = iterator_range<LineMap::const_iterator>;

struct Entered {
  uint32_t Line;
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
        .try_emplace(Name, Entered{F.Start.Line})
        .first->second.Calls += Figures.Rows[I].calls();
  }
  return ByFile;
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
  for (const auto &[Where, Figures] : Lines)
    for (auto [Block, Ways] : enumerate(Figures.Branches)) {
      bool WasReached = any_of(Ways, [](const Way &W) { return W.Count; });
      for (auto [Number, W] : enumerate(Ways)) {
        Out << "BRDA:" << Where.Line << ',' << Block << ',' << Number << ','
            << (WasReached ? std::to_string(W.Count) : "-") << '\n';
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
    writeFunctions(Out, Functions[File]);
    writeBranches(Out, Own);
    writeLines(Out, Own);
    Out << "end_of_record\n";
  }
}

} // namespace footfall::exports
