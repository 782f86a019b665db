// Footfall's own sets go through one builder, and so share their flow graphs.
// Each imported file is a profile of its own, and is added afterwards.

#include "input/Load.h"
#include "input/CodeReader.h"
#include "input/Members.h"
#include "input/SourceCopies.h"
#include "profile/Builder.h"
#include "profile/Sum.h"

#include <deque>
#include <set>

using namespace llvm;
using footfall::profile::Profile;

namespace footfall::input {
namespace {

/// Two merged files can hold the same set, and then it is added twice.
void noteRepeats(Profile &P) {
  std::set<std::tuple<StringRef, uint64_t, uint32_t>> Seen;
  std::vector<StringRef> Repeated;
  for (const profile::Set &S : P.Sets)
    if (S.Format.empty() &&
        !Seen.insert({S.Path, S.Run.StartNs, S.Run.SaveNumber}).second)
      Repeated.push_back(S.Path);
  if (Repeated.empty())
    return;
  P.Notes.push_back(
      Repeated[0].str() +
      (Repeated.size() == 1
           ? " is"
           : " and " + std::to_string(Repeated.size() - 1) + " more are") +
      " counted more than once, by way of a merged file.");
}

} // namespace

Expected<Profile> load(const Selection &Wanted) {
  profile::Builder Own(Wanted.KeepsFlows);
  std::deque<Profile> Imported;
  SourceCopies Sources;
  CodeReader Code(Wanted.TimedLines, Wanted.KeepsProbeTime);
  auto TakeMember = [&](trace::Member &M) -> Error {
    if (!M.Set)
      return importMember(M, Wanted.Event).moveInto(Imported.emplace_back());
    if (Wanted.Since)
      Wanted.Since->subtractEarlier(*M.Set);
    Own.add(*M.Set, M.Path, Code.read(M));
    return Error::success();
  };
  if (Error E = forEachMember(
          Wanted, {.TakeMember = TakeMember,
                   .TakeSource = [&](StringRef Path, StringRef Text) {
                     Sources.add(Path, Text);
                   }}))
    return E;

  if (Wanted.Since)
    Wanted.Since->endRound();
  profile::Sum All;
  All.add(Own.finish());
  for (; !Imported.empty(); Imported.pop_front())
    All.add(std::move(Imported.front()));
  Profile Result = All.finish();
  for (profile::File &F : Result.Files)
    F.Text = Sources.bestFor(F);
  noteRepeats(Result);
  if (Wanted.Since)
    Result.Notes.emplace_back(
        "This is only what was recorded since the last refresh.");
  return Result;
}

} // namespace footfall::input
