// The timeline as indented calls. It prints each as it comes, so the columns
// have fixed widths.

#include "names/ShortNames.h"
#include "report/format/Units.h"
#include "report/views/TimelineViews.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using footfall::analysis::TimedCall;
using footfall::profile::Track;

namespace footfall::report {
namespace {

constexpr unsigned DurationWidth = 8, IdWidth = 7;
constexpr size_t NarrowestName = 24;
/// Indentation starts again after so many, or deep recursion would fill the
/// output with spaces.
constexpr uint32_t MostLevels = 32;

class ReplayPrinter {
public:
  ReplayPrinter(const Page &To, const Profile &P, const analysis::Excerpt &Part)
      : To(To), P(P) {
    uint64_t EndNs = 0;
    for (const Track *T : Part.Tracks) {
      const Track &First = *Part.Tracks.front();
      ShowsPid |= P.setOf(*T).Run.pid() != P.setOf(First).Run.pid();
      ShowsTid |= T->Tid != First.Tid;
      EndNs = std::max(EndNs, T->Of->timeNs(T->End));
    }
    StartWidth = formatInstant(EndNs).size();
  }

  void print(const Track &In, const TimedCall &Call) {
    if (!std::exchange(HasPrinted, true))
      To.line(columns("start", "duration", "pid", "tid") + "call", Ink::Bold);
    std::string Start =
        columns(formatInstant(Call.StartNs), formatTime(Call.DurationNs),
                utostr(P.setOf(In).Run.pid()), utostr(In.Tid));
    if (Call.Depth >= MostLevels)
      Start += "+" + utostr(Call.Depth - Call.Depth % MostLevels) + " ";
    Start.append(2 * (Call.Depth % MostLevels), ' ');
    std::string Note;
    if (Call.Count != 1)
      Note += " x" + formatCount(Call.Count);
    if (Call.BeganEarlier)
      Note += " [began earlier]";
    if (Call.IsUnfinished)
      Note += " [unfinished]";

    To.Out << Start;
    if (Call.IsStall)
      To.write("[stalled, waiting for the profiler]", Ink::Warm);
    else
      To.Out << nameFor(Call.Function, Start.size() + Note.size());
    if (!Note.empty())
      To.write(Note, Ink::Faint);
    To.Out << '\n';
  }

  bool hasPrinted() const { return HasPrinted; }

private:
  std::string columns(StringRef Start, StringRef Duration, StringRef Pid,
                      StringRef Tid) const {
    std::string Text;
    auto Add = [&](StringRef Figure, size_t Width) {
      Text.append(Width - std::min(Width, Figure.size()), ' ');
      Text.append(Figure).append("  ");
    };
    Add(Start, StartWidth);
    Add(Duration, DurationWidth);
    if (ShowsPid)
      Add(Pid, IdWidth);
    if (ShowsTid)
      Add(Tid, IdWidth);
    return Text;
  }

  /// Shortening a name takes far longer than printing it.
  StringRef nameFor(Index Function, size_t Used) {
    StringRef Name = P.labelOf(Function);
    size_t Room = std::max(To.Width - std::min(To.Width, Used), NarrowestName);
    auto [It, IsNew] =
        Names.try_emplace({Function, std::min(Room, Name.size())});
    if (IsNew)
      It->second = printable(analysis::fitName(Name, Room));
    return It->second;
  }

  const Page &To;
  const Profile &P;
  size_t StartWidth;
  bool ShowsPid = false, ShowsTid = false, HasPrinted = false;
  DenseMap<std::pair<uint64_t, size_t>, std::string> Names;
};

} // namespace

void printReplay(const Page &To, const Profile &P,
                 const analysis::Excerpt &Part, const ReplayOptions &Options) {
  ReplayPrinter Printer(To, P, Part);
  analysis::replay(Part, Options.FoldsRepeats,
                   [&](const Track &In, const TimedCall &Call) {
                     if (!Options.MayPrint())
                       return false;
                     Printer.print(In, Call);
                     return true;
                   });
  if (!Options.MayPrint())
    return;
  if (!Printer.hasPrinted())
    To.paragraph(P.Tracks.empty() ? "The timeline has no calls."
                                  : "No call passes the filters.");
  printLosses(To, P);
}

void printCounts(const Page &To, const Profile &P,
                 const analysis::CallCounts &Counts) {
  Table List({"calls"}, "function");
  for (auto [Function, Count] : Counts) {
    Table::Row Row = Function == None ? Table::Row{{}, P.nameOf(None).str()}
                                      : rowFor(P, Function, false);
    Row.Figures = {formatCount(Count)};
    List.add(std::move(Row));
  }
  List.print(To);
  printLosses(To, P);
}

} // namespace footfall::report
