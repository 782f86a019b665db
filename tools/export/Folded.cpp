// A line for each stack: its frames with semicolons between, and its weight.
// The format has no escapes, so what it would misread is replaced.

#include "export/Folded.h"
#include "export/Stacks.h"
#include "report/format/Units.h"

using namespace llvm;

namespace footfall::exports {
namespace {

std::string frameText(StringRef Name) {
  std::string Text = report::printable(Name.trim(' '));
  std::replace(Text.begin(), Text.end(), ';', ':');
  // Two numbers at the end of a line would make it a differential stack.
  if (size_t Last = Text.find_last_not_of("0123456789.");
      Last != Text.npos && Text[Last] == ' ')
    Text[Last] = '_';
  if (Text.starts_with('#'))
    Text.insert(0, "_");
  return Text.empty() ? "[unknown]" : Text;
}

} // namespace

void writeFolded(raw_ostream &Out, const profile::Profile &P,
                 profile::MetricId Of, Split By) {
  Partition Threads = divide(P, By);
  std::vector<std::string> Names(P.Functions.size());
  for (const auto &[Part, Frames] :
       zip_equal(Threads.Parts, listStacks(P, Threads, Of))) {
    std::string Stack = Part.Name.empty() ? "" : frameText(Part.Name);
    // The length of the text below each depth.
    std::vector<size_t> Lengths{Stack.size()};
    for (const Frame &F : Frames) {
      if (Names[F.Function].empty())
        Names[F.Function] = frameText(P.Functions[F.Function].label());
      Lengths.resize(F.Depth + 1);
      Stack.resize(Lengths.back());
      if (!Stack.empty())
        Stack += ';';
      Stack += Names[F.Function];
      Lengths.push_back(Stack.size());
      if (F.Self)
        Out << Stack << ' ' << F.Self << '\n';
    }
  }
}

} // namespace footfall::exports
