// One question, and the JSON object that answers it. web/api.ts has the fields.

#ifndef FOOTFALL_VIEWER_ANSWERS_REPLY_H
#define FOOTFALL_VIEWER_ANSWERS_REPLY_H

#include "viewer/session/Subject.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/JSON.h"

namespace footfall::viewer {

using analysis::Figure;

/// The figures of something, on one side.
struct Tally : analysis::Figures {
  /// With the calls below it, where those are known.
  uint64_t CallsWithin = Calls;

  uint64_t self(Figure F) const { return valueOf(F, Self, Calls); }
  uint64_t total(Figure F) const { return valueOf(F, Total, CallsWithin); }
};

/// Nothing for a side that lacks the thing.
using Tallies = Sides<std::optional<Tally>>;

/// Adds an arc's figures.
void add(std::optional<Tally> &Sum, uint64_t Calls, const profile::Cost &Total);

class Reply {
public:
  Reply(Subject &Of, Scene &Shown, const Query &Q, llvm::json::OStream &Out);

  Subject &Of;
  Scene &Shown;
  const Query &Q;
  llvm::json::OStream &Out;
  /// The one that was asked for, if the scene has it.
  const Figure By;
  /// The ids of the functions that the answer has named.
  llvm::SetVector<Index> Mentioned;

  /// By id, in the style that was asked for.
  llvm::ArrayRef<std::string> labels();
  llvm::StringRef label(Index Id);
  bool abbreviatesTemplates() const { return style() & 2; }
  /// Its key, for the answer.
  std::string mention(Index Id);
  /// The one that the parameter "fn" names.
  llvm::Expected<Index> function() const;
  Tallies talliesOf(Index Id) const;

  /// In a comparison: the largest change that sampling alone would explain, or
  /// zero if the figure is exact.
  uint64_t errorOf(const Tallies &Both, Figure F, bool IsTotal) const;

  void text(llvm::StringRef Name, llvm::StringRef Value);
  /// Left out if it is false.
  void flag(llvm::StringRef Name, bool Value);
  /// Writes "costs", "base" and "noise". \p Id says whose they are, if a
  /// function's.
  void costs(const Tallies &Both, Index Id = None);
  /// The same for calls from one function to another.
  void arcCosts(const Tallies &Both);
  /// Writes only "noise", if this is a comparison of sampled figures.
  void noise(const Tallies &Both);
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
  /// \p IsKnown is asked about a value, and whether it is a total.
  void write(Side S, const Tally &Own,
             llvm::function_ref<bool(Figure, uint64_t, bool)> IsKnown);
  uint32_t style() const {
    return Q.number("style", Roster::Shortest, Roster::Shortest);
  }
};

/// "costs" or "base".
llvm::StringRef fieldFor(Side S);

/// Whether \p Label has \p Lower in it, in any case.
bool matchesText(llvm::StringRef Label, llvm::StringRef Lower);

// Each writes the fields of its answer. After an error, they are thrown away.
llvm::Error answerSummary(Reply &R);
llvm::Error answerRows(Reply &R);
llvm::Error answerHotPath(Reply &R);
llvm::Error answerFlame(Reply &R);
llvm::Error answerFunction(Reply &R);
llvm::Error answerDurations(Reply &R);
llvm::Error answerGraph(Reply &R);
llvm::Error answerFiles(Reply &R);
llvm::Error answerSource(Reply &R);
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
