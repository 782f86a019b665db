// What footfall advise says. web/api.ts has the fields.

#include "report/advice/AdviceView.h"
#include "viewer/answers/Reply.h"

using namespace llvm;

namespace footfall::viewer {

Error answerAdvice(Reply &R) {
  constexpr size_t MostEntries = 10;
  const Profile &P = R.Shown.profile();
  const analysis::AdviceList &List = R.Shown.Slices.New->advice();
  R.Out.attribute("whole", List.WholeNs);
  R.objects("entries", ArrayRef(List.Entries).take_front(MostEntries),
            [&](const analysis::Advice &Each) {
              const report::AdviceWords Words = report::describeAdvice(P, Each);
              R.Out.attribute("id", R.mention(Each.Function));
              R.place("place", Side::New, Each.Where);
              R.Out.attribute("stake", Each.StakeNs);
              R.text("finding", Words.Finding);
              R.text("evidence", Words.Evidence);
              R.text("suggestion", Words.Suggestion);
            });
  return Error::success();
}

} // namespace footfall::viewer
