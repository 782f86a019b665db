// Members pass through one at a time. Only a member with code that is new is
// made into a profile, to learn its sources; the other runs of that build have
// the same ones.

#include "input/Merge.h"
#include "input/CodeReader.h"
#include "input/Members.h"
#include "input/SourceCopies.h"
#include "profile/Builder.h"
#include "trace/MergedWriter.h"

using namespace llvm;
using footfall::profile::Profile;
using State = footfall::analysis::Source::State;

namespace footfall::input {
namespace {

class Merger {
public:
  Merger(const MergeOptions &How, raw_ostream &Out) : How(How), Writer(Out) {}

  Error add(trace::Member &M) {
    size_t NumUnits = Writer.numUnits();
    trace::CodeFacts Facts = Code.read(M);
    if (M.Set &&
        M.Set->Sampled.Binaries.size() + M.Set->Sampled.Addresses.size())
      M.Symbols = Facts.encode();
    Writer.add(M);
    if (!M.Set) {
      // A file that cannot be read must not spoil the merged one.
      Expected<Profile> P = importMember(M, /*Event=*/"");
      if (!P)
        return P.takeError();
      for (const profile::Set &S : P->Sets)
        noteDamage(M.Path, S.Damage);
      noteSources(*P);
      return Error::success();
    }
    noteDamage(M.Path, M.Set->Run.IsRunning ? "its program is still running"
                       : M.Set->Damage.empty() && M.Set->Timeline
                           ? M.Set->Timeline->Damage
                           : M.Set->Damage);
    if (How.EmbedsSources && Writer.numUnits() != NumUnits) {
      profile::Builder One;
      One.add(*M.Set, M.Path, Facts);
      noteSources(One.finish());
    }
    return Error::success();
  }

  void keepSource(StringRef Path, StringRef Text) {
    Writer.addSource(Path, Text);
    if (How.EmbedsSources)
      Copies.add(Path, Text);
  }

  MergeOutcome finish() {
    for (auto &[Key, Each] : Needed)
      embed(Each);
    Result.NumSources = Needed.size();
    Writer.finish();
    return std::move(Result);
  }

private:
  /// One version of a file, and a run of the code that was built from it.
  struct Need {
    profile::File File;
    uint64_t StartNs;
  };

  void noteDamage(StringRef Path, StringRef Damage) {
    if (!Damage.empty())
      Result.Incomplete.add((Path + ": " + Damage).str());
  }

  void noteSources(const Profile &P) {
    if (!How.EmbedsSources)
      return;
    for (const profile::File &F : P.Files)
      Needed.try_emplace({F.Path, F.Digests}, Need{F, P.Sets[0].Run.StartNs});
  }

  void embed(Need &Wanted) {
    Profile P;
    P.Sets.push_back({.Run = {.StartNs = Wanted.StartNs}});
    Wanted.File.Text = Copies.bestFor(Wanted.File);
    P.Files.push_back(Wanted.File);
    analysis::Source Found = analysis::findSource(P, 0, How.SourceMap);
    const std::string &Path = Wanted.File.Path;
    if (Found.Is == State::Missing)
      Result.Missing.add(Path);
    else if (Found.Is == State::Changed)
      Result.Changed.add(Path);
    else if (Found.Text.size() > trace::MergedWriter::LargestSource)
      Result.TooLarge.add(Path);
    else
      Writer.addSource(Path, Found.Text);
  }

  const MergeOptions &How;
  trace::MergedWriter Writer;
  SourceCopies Copies;
  CodeReader Code{Lines::Own};
  /// By path and digests.
  std::map<std::pair<std::string, std::vector<std::string>>, Need> Needed;
  MergeOutcome Result;
};

} // namespace

Expected<MergeOutcome> merge(const Selection &Wanted, const MergeOptions &How,
                             raw_ostream &Out) {
  Merger Sum(How, Out);
  if (Error E = forEachMember(
          Wanted,
          {[&](trace::Member &M) { return Sum.add(M); },
           [&](StringRef Path, StringRef Text) { Sum.keepSource(Path, Text); },
           trace::Frames::Kept, How.Output}))
    return E;
  return Sum.finish();
}

} // namespace footfall::input
