// One question, and the JSON object that answers it. web/api.ts has the fields.

#ifndef FOOTFALL_VIEWER_ANSWERS_REPLY_H
#define FOOTFALL_VIEWER_ANSWERS_REPLY_H

#include "viewer/session/Subject.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/JSON.h"

namespace footfall::viewer {

using analysis::Column;
using analysis::Extent;
using analysis::Owner;
using analysis::Tallies;

class Reply {
public:
  Reply(Subject &Of, const Selection &Selected, Scene &Shown, const Query &Q,
        llvm::json::OStream &Out);

  Subject &Of;
  const Selection &Selected;
  Scene &Shown;
  const Query &Q;
  llvm::json::OStream &Out;
  /// The one that was asked for, if the scene has it.
  const MetricId By;
  /// The functions that the answer has named.
  llvm::SetVector<Index> Mentioned;

  /// By function, in the style that was asked for.
  llvm::ArrayRef<std::string> labels();
  llvm::StringRef label(Index Id);
  bool abbreviatesTemplates() const { return style() & 2; }
  /// Its key, for the answer.
  std::string mention(Index Id);
  /// The one that the parameter "fn" names.
  llvm::Expected<Index> function() const;
  Tallies talliesOf(Index Id) const;

  /// Those that the page offers.
  std::vector<MetricId> offered() const;
  /// Whether it is for an exported page, which cannot ask again for another
  /// figure or order.
  bool isRecorded() const { return !Q.text("recorded").empty(); }
  /// Empty unless both sides have the metric.
  analysis::Change changeOf(const Tallies &Both, Column C) const;
  /// In a comparison, the mode "delta" or "ratio" ranks by the change.
  analysis::Rank rankOf(const Tallies &Both, Column C,
                        llvm::StringRef Mode) const;
  /// What the page can choose for that.
  llvm::ArrayRef<llvm::StringLiteral> modes() const;
  /// For the views that need to know who called whom.
  llvm::Error requireTotals() const;

  void text(llvm::StringRef Name, llvm::StringRef Value);
  /// Left out if it is false.
  void flag(llvm::StringRef Name, bool Value);
  /// A list with a value for each metric. \p ValueOf gives what JSON takes.
  template <typename Reader> void values(llvm::StringRef Name, Reader ValueOf) {
    Out.attributeArray(Name, [&] {
      for (MetricId M = 0; M != Shown.profile().Metrics.size(); ++M)
        Out.value(ValueOf(M));
    });
  }
  /// Writes "costs", "base" and the noise. A comparison leaves out the side on
  /// which the thing has nothing.
  void costs(const Tallies &Both, Owner Whose = {});
  /// Writes only "noise" and "byChance", if this is a comparison of sampled
  /// figures.
  void noise(const Tallies &Both);
  /// An exported page ranks nothing itself, so it gets \p Rows in every order.
  void orders(llvm::StringRef Name, llvm::ArrayRef<Tallies> Rows,
              llvm::ArrayRef<llvm::StringLiteral> Sorts);
  /// Left out if the new profile has no such file.
  void place(llvm::StringRef Name, Side S, profile::Position Where);
  /// What the page needs to show a function, but for its label.
  void describe(Index Id);

  template <typename Range, typename Writer>
  void objects(llvm::StringRef Name, Range &&Items, Writer Write) {
    Out.attributeArray(Name, [&] {
      for (const auto &Item : Items)
        Out.object([&] { Write(Item); });
    });
  }

private:
  uint32_t style() const {
    return Q.number("style", Roster::Shortest, Roster::Shortest);
  }
};

/// \p Sort is "self", "total", "calls" or "each".
Column columnFor(llvm::StringRef Sort, MetricId Of);
/// Whether there is a change, but no more than sampling alone would explain.
inline bool isByChance(const analysis::Change &C) {
  return C.size() && !C.isSignificant();
}
/// "costs" or "base".
llvm::StringRef fieldFor(Side S);

// Each writes the fields of its answer. After an error, they are thrown away.
llvm::Error answerSummary(Reply &R);
llvm::Error answerAdvice(Reply &R);
llvm::Error answerRows(Reply &R);
llvm::Error answerHotPath(Reply &R);
llvm::Error answerFlame(Reply &R);
llvm::Error answerFunction(Reply &R);
llvm::Error answerDurations(Reply &R);
llvm::Error answerGraph(Reply &R);
llvm::Error answerFiles(Reply &R);
llvm::Error answerSource(Reply &R);
llvm::Error answerAssembly(Reply &R);
llvm::Error answerTimeline(Reply &R);

struct Answer {
  /// An object. If the question failed, it has only "error".
  std::string Json;
  std::vector<Index> Mentioned;
};

/// Without \p DescribesFunctions, it lacks the field "functions".
Answer answer(Subject &Of, llvm::StringRef Topic, const Query &Q,
              bool DescribesFunctions);
std::string errorJson(llvm::StringRef Message);

} // namespace footfall::viewer

#endif
