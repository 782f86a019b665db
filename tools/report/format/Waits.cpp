// The terminal and the viewer use the same sentences.

#include "report/format/Waits.h"
#include "analysis/threads/Waiting.h"
#include "report/format/Summary.h"
#include "report/format/Units.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using footfall::analysis::LockRow;

namespace footfall::report {

static std::string describeCall(const Profile &P, StringRef Function,
                                profile::Position Where) {
  std::string Place = describePosition(P, Where);
  return (Function + (Place.empty() ? "" : " (" + Place + ")")).str();
}

std::string describeWaiting(const Profile &P, const Values &Sum) {
  constexpr uint64_t TimeOverMuch = 10, WaitingOverLittle = 200,
                     BriefNs = 50000000;
  uint64_t Whole = Sum[metric::Waiting];
  std::optional<analysis::WaitingParts> Parts = analysis::splitWaiting(P, Sum);
  if (!Parts || Whole < std::max(Sum[metric::Time] / TimeOverMuch, BriefNs))
    return {};
  std::vector<std::pair<uint64_t, StringRef>> Causes{
      {Parts->IdleNs, "idle"},
      {Parts->LockNs, "for locks"},
      {Parts->RunnableNs, "for a processor"},
      {Parts->OtherNs, "for input, output and the like"}};
  uint64_t Busy = Whole - std::min(Whole, Parts->IdleNs);
  std::vector<std::string> Words;
  for (auto [Ns, Cause] : Causes)
    if (Ns > std::max(Busy, Sum[metric::Running]) / WaitingOverLittle)
      Words.push_back(formatTime(Ns) + " " + Cause.str());
  return "Waiting: " + join(Words, ", ") + ".";
}

std::string describeIdleness(const Profile &P, const Values &Sum) {
  constexpr size_t MostPlaces = 4;
  constexpr uint64_t IdleOverLittle = 200;
  std::optional<analysis::WaitingParts> Parts = analysis::splitWaiting(P, Sum);
  if (!Parts || !Parts->IdleNs)
    return {};
  std::vector<std::string> Words;
  uint64_t Rest = Parts->IdleNs;
  for (auto [Call, From, Ns] : analysis::findIdlePlaces(P)) {
    if (Words.size() == MostPlaces || Ns <= Parts->IdleNs / IdleOverLittle)
      break;
    Words.push_back(formatv("{0} in {1}{2}{3}", formatTime(Ns), P.labelOf(Call),
                            From == None ? "" : " from ",
                            From == None ? "" : P.labelOf(From)));
    Rest -= Ns;
  }
  if (Rest > Parts->IdleNs / IdleOverLittle)
    Words.push_back(formatTime(Rest) + " elsewhere");
  return formatv(
      "Idleness is {0} of the time, and is left out below: {1}.{2}",
      formatShare(Parts->IdleNs, Sum[metric::Time]), join(Words, ", "),
      analysis::isMinorWait(P, *P.Metrics.findOfWaits(profile::Runnable))
          ? ""
          : " So is waiting for a processor.");
}

std::string describeLock(const Profile &P, const LockRow &Lock) {
  std::string Kind = analysis::nameOf(Lock.Kind).str();
  if (Lock.NumLocks > 1)
    Kind = formatCount(Lock.NumLocks) + " " + Kind +
           (Lock.Kind == file::LockKind::Mutex ? "es" : "s");
  return Kind +
         (Lock.Is == LockRow::Variable ? " "
          : Lock.Is == LockRow::MadeIn ? " made in "
                                       : " taken in ") +
         describeCall(P, Lock.Name, Lock.Where);
}

std::string describePath(const Profile &P, const analysis::LockPath &Path) {
  constexpr size_t MostNames = 5;
  std::vector<StringRef> Names;
  if (Path.Functions.size() > MostNames)
    Names.emplace_back("...");
  for (Index F : ArrayRef(Path.Functions).take_back(MostNames))
    Names.push_back(P.labelOf(F));
  return join(Names, " > ");
}

std::vector<std::vector<std::string>> describeDeadlocks(const Profile &P) {
  std::vector<std::vector<std::string>> All;
  if (none_of(P.LockUses,
              [](auto &U) { return U.As == profile::LockUse::Stuck; }))
    return All;
  auto NameOf = [&](Index Thread) {
    return formatv("{0} ({1})", P.Threads[Thread].Tid, P.Threads[Thread].Name);
  };
  analysis::LockTable Locks = analysis::sumLocks(P);
  for (const auto &Cycle : Locks.Deadlocks) {
    std::vector<std::string> &Lines = All.emplace_back();
    Lines.push_back("Deadlock in process " +
                    utostr(P.Sets[P.Threads[Cycle[0].Thread].Set].Run.pid()) +
                    ":");
    for (const analysis::StuckThread &Each : Cycle) {
      LockRow Lock = Locks.Rows[Each.Lock];
      std::string Which = std::exchange(Lock.NumLocks, 1) == 1
                              ? ""
                              : " at 0x" + utohexstr(Each.Address, true);
      Lines.push_back(
          formatv("thread {0} waits in {1} for the {2}{3}, held by thread {4}",
                  NameOf(Each.Thread),
                  describeCall(P, P.labelOf(Each.At.Function), Each.At.Site),
                  describeLock(P, Lock), Which, NameOf(Each.HeldBy)));
    }
  }
  return All;
}

} // namespace footfall::report
