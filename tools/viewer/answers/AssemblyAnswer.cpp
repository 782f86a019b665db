// One function's instructions, below their source lines. A comparison shows the
// new side's, since two builds share no addresses.

#include "analysis/source/Assembly.h"
#include "viewer/answers/Reply.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace footfall::viewer {

static void writeInstruction(Reply &R, const analysis::AssemblyInstruction &I) {
  R.text("address", utohexstr(I.Address, /*LowerCase=*/true));
  R.text("text", I.Text);
  if (!I.Label.empty())
    R.text("target", I.Label);
  R.flag("probe", I.IsProbe);
  if (I.Calls)
    R.Out.attribute("count", *I.Calls);
  if (I.Own.Self.any())
    R.values("self", [&](MetricId Of) { return I.Own.Self[Of]; });
}

Error answerAssembly(Reply &R) {
  const Profile &P = R.Shown.profile();
  Expected<Index> Id = R.function();
  if (!Id)
    return Id.takeError();
  Expected<analysis::AssemblyListing> Code = analysis::listAssembly(P, *Id);
  if (!Code)
    return createStringError("There are no instructions to show: " +
                             toString(Code.takeError()) + ".");
  std::vector<analysis::Source> Sources;
  std::vector<SmallVector<StringRef, 0>> Lines(Code->Files.size());
  Sources.reserve(Code->Files.size());
  for (auto [File, Text] : zip_equal(Code->Files, Lines))
    if (const analysis::Source &Found =
            Sources.emplace_back(R.Of.Sources.find(P, File));
        Found.Is != analysis::Source::State::Changed)
      StringRef(Found.Text).split(Text, '\n');

  R.Out.attribute("id", R.mention(*Id));
  R.text("binary", Code->Path);
  R.values("inProbes", [&](MetricId Of) { return Code->Probes.Self[Of]; });
  R.objects("runs", Code->Runs, [&](const analysis::AssemblyRun &Run) {
    if (Run.File != None) {
      R.text("place", (sys::path::filename(Code->Files[Run.File].Name) + ":" +
                       Twine(Run.Line))
                          .str());
      if (Run.Line - 1 < Lines[Run.File].size())
        R.text("text", Lines[Run.File][Run.Line - 1].trim());
    }
    if (!Run.InlinedFrom.empty())
      R.text("inlinedFrom", Run.InlinedFrom);
    if (Run.Whole.Count)
      R.Out.attribute("count", *Run.Whole.Count);
    if (std::optional<double> Each = Run.Whole.eachNs(P))
      R.Out.attribute("eachNs", *Each);
    R.objects("instructions", Run.Instructions,
              [&](const auto &I) { writeInstruction(R, I); });
  });
  return Error::success();
}

} // namespace footfall::viewer
