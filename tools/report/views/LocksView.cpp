// Each lock that threads waited for, with where they waited, and what its
// holder was doing meanwhile.

#include "report/format/Units.h"
#include "report/format/Waits.h"
#include "report/views/Views.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace footfall::report {

void printLocks(const Page &To, const Profile &P, const ListOptions &Options) {
  printSummary(To, P, analysis::flatten(P));
  std::vector<analysis::LockRow> Locks = analysis::sumLocks(P).Rows;
  if (Locks.empty())
    return To.paragraph("No thread was seen to wait for a lock.");
  uint64_t WholeNs = 0, RestNs = 0;
  for (auto [I, Lock] : enumerate(Locks)) {
    WholeNs += Lock.all();
    RestNs += I < Options.Limit ? 0 : Lock.all();
  }
  bool HasSpins = any_of(Locks, [](auto &Lock) { return Lock.SpinNs; });
  std::vector<std::string> Titles{"share", "waiting"};
  if (HasSpins)
    Titles.emplace_back("spinning");
  Table List(Titles, "lock, its waiters, and what its holders were doing");
  auto RowFor = [&](const analysis::LockTime &Time, uint64_t OfNs) {
    auto Format = [](uint64_t Ns) { return Ns ? formatTime(Ns) : "-"; };
    Table::Row Row{{formatShare(Time.all(), OfNs), Format(Time.WaitNs)}};
    if (HasSpins)
      Row.Figures.push_back(Format(Time.SpinNs));
    return Row;
  };
  for (const analysis::LockRow &Lock :
       ArrayRef(Locks).take_front(Options.Limit)) {
    Table::Row Head = RowFor(Lock, WholeNs);
    Head.Name = describeLock(P, Lock);
    Head.Colour = Ink::Bold;
    List.add(std::move(Head));
    for (auto [Role, Paths] : {std::pair("  waiter  ", &Lock.Waiters),
                               std::pair("  holder  ", &Lock.Holders)})
      for (const analysis::LockPath &Path : *Paths) {
        Table::Row Row = RowFor(Path, WholeNs);
        Row.Indent = Role + std::string(size_t{2} * Path.Depth, ' ');
        Row.Name = describePath(P, Path);
        Row.Place = describePosition(P, Path.Site);
        List.add(std::move(Row));
      }
  }
  List.print(To);
  if (Locks.size() > Options.Limit)
    To.paragraph(formatv("{0} with {1} of the waiting not shown; use --all.",
                         formatCount(Locks.size() - Options.Limit, "more lock"),
                         RestNs ? formatShare(RestNs, WholeNs) : "0%"),
                 Ink::Faint);
  To.paragraph("A holder's time is that of the threads that it kept waiting. "
               "For every path, use --view tree --metric lock-blame.",
               Ink::Faint);
}

} // namespace footfall::report
