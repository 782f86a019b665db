// A few lines for each entry, under the time at stake and its place.

#include "report/advice/AdviceView.h"
#include "report/format/Summary.h"
#include "report/format/Units.h"
#include "report/json/JsonFields.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using footfall::analysis::Advice;

namespace footfall::report {

void printAdvice(const Page &To, const Profile &P,
                 const analysis::AdviceList &List, size_t MostEntries) {
  printLosses(To, P);
  if (List.Entries.empty())
    To.paragraph("There is nothing to advise: no known cause has " +
                 std::to_string(List.LeastPercent) + "% of the " +
                 formatTime(List.WholeNs) + " of work at stake.");
  ArrayRef<Advice> Shown = ArrayRef(List.Entries).take_front(MostEntries);
  for (auto [I, Each] : enumerate(Shown)) {
    const AdviceWords Words = describeAdvice(P, Each);
    const std::string Place = describePosition(P, Each.Where);
    To.paragraph(formatv("{0}. {1} ({2}) at stake in {3}{4}", I + 1,
                         markEstimate(formatTime(Each.StakeNs)),
                         formatShare(Each.StakeNs, List.WholeNs),
                         P.labelOf(Each.Function),
                         Place.empty() ? "" : ", at " + Place),
                 Ink::Bold);
    To.paragraph(Words.Finding + " " + Words.Evidence);
    To.paragraph("Try: " + Words.Suggestion);
    To.line();
  }
  if (size_t More = List.Entries.size() - Shown.size())
    To.paragraph(formatCount(More) + " more not shown; use --all.", Ink::Faint);
  for (const std::string &Limit : describeAdviceLimits(P))
    To.paragraph(Limit, Ink::Faint);
}

void printAdviceJson(raw_ostream &Stream, const Profile &P,
                     const analysis::AdviceList &List) {
  {
    JsonObject Out(Stream);
    Out.number("schema", JsonSchema);
    writeLosses(Out, P);
    Out.number("whole_ns", List.WholeNs);
    Out.list("advice", List.Entries, [&](JsonObject &Row, const Advice &Each) {
      const AdviceWords Words = describeAdvice(P, Each);
      Row.text("kind", Words.Kind);
      Row.text("function", P.nameOf(Each.Function));
      writePosition(Row, P, Each.Where);
      Row.number("stake_ns", Each.StakeNs);
      Row.text("finding", Words.Finding);
      Row.text("evidence", Words.Evidence);
      Row.text("suggestion", Words.Suggestion);
    });
  }
  Stream << '\n';
}

} // namespace footfall::report
