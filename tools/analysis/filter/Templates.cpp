// Instantiations are one if their names are the same but for their template
// arguments. Overloads start on different lines, and stay apart.

#include "analysis/filter/Templates.h"
#include "names/ShortNames.h"
#include "profile/Renumber.h"

#include "llvm/ADT/StringMap.h"

#include <numeric>

using namespace llvm;

namespace footfall::analysis {

void groupTemplates(Profile &P) {
  std::vector<Index> Leaders(P.Functions.size());
  std::iota(Leaders.begin(), Leaders.end(), 0);
  StringMap<Index> Known;
  for (auto [I, F] : enumerate(P.Functions)) {
    if (!StringRef(F.Name).contains('<'))
      continue;
    std::string Name = templateName(F.Name);
    if (!StringRef(Name).contains("<...>"))
      continue;
    Index Line = F.IsInlined ? 0 : F.Start.Line;
    Leaders[I] =
        Known
            .try_emplace((Twine(F.Start.File) + ":" + Twine(Line) + Name).str(),
                         I)
            .first->second;
    profile::Function &Leader = P.Functions[Leaders[I]];
    if (Leaders[I] == I)
      continue;
    F.Name = Leader.Name = Name;
    Leader.standFor(F);
  }
  profile::renumberFunctions(P, Leaders);
  P.HasEstimatedTotals |= !P.Stated.empty();
  P.Stated.clear();
}

} // namespace footfall::analysis
