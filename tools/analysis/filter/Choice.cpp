// Every pattern has to match something in the whole profile, whatever the other
// filters leave: one that does not is most likely misspelt.

#include "analysis/filter/Choice.h"
#include "analysis/totals/Lookup.h"
#include "analysis/totals/Search.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;

namespace footfall::analysis {
namespace {

bool matchesGlob(StringRef Pattern, StringRef Text) {
  std::optional<GlobPattern> Glob =
      expectedToOptional(GlobPattern::create(Pattern));
  return Pattern == Text || (Glob && Glob->match(Text));
}

bool matchesPath(StringRef Pattern, StringRef Path) {
  return matchesGlob(Pattern, Path) ||
         matchesGlob(Pattern, sys::path::filename(Path));
}

/// Such as "3" or "0,4-7".
bool matchesRank(StringRef Pattern, uint32_t Rank) {
  return any_of(split(Pattern, ','), [&](StringRef Range) {
    auto [From, To] = Range.split('-');
    uint32_t First, Last;
    return !From.getAsInteger(10, First) &&
           !(Range.contains('-') ? To : From).getAsInteger(10, Last) &&
           First <= Rank && Rank <= Last;
  });
}

class Chooser {
public:
  /// \p Partner is null, or a profile with the same functions.
  Chooser(const Profile &P, const Profile *Partner, const Filters &Wanted)
      : P(P), Partner(Partner), Wanted(Wanted) {
    Out.Sets.assign(P.Sets.size(), true);
    Out.Threads.assign(P.Threads.size(), true);
    Out.Marks.resize(P.Functions.size());
    chooseThreads();
    for (StringRef Pattern : Wanted.Focus)
      focusOn(0, "--focus", Pattern);
    for (auto [I, Pattern] : enumerate(Wanted.Narrow))
      focusOn(I + 1, "--narrow", Pattern);
    markFunctions("--ignore", Wanted.Ignore, Choice::Ignored);
    markFunctions("--hide", Wanted.Hide, Choice::Hidden);
    markModules(Wanted.Modules, /*Matching=*/false, Choice::Hidden);
    markModules(Wanted.HiddenModules, /*Matching=*/true, Choice::Hidden);
    markModules(Wanted.CollapsedModules, /*Matching=*/true, Choice::Collapsed);
    markText();
  }

  Choice Out;
  /// For each pattern in turn, why it matched nothing; empty if it did match.
  std::vector<std::string> Misses;

private:
  void note(bool IsUsed, function_ref<std::string()> Explain) {
    Misses.push_back(IsUsed ? "" : Explain());
  }

  /// For each of \p Items, whether any pattern matches it.
  template <typename Item, typename Rule, typename Namer>
  std::vector<bool> match(StringRef Kind, ArrayRef<std::string> Patterns,
                          const std::vector<Item> &Items, Rule Matches,
                          Namer NameOf) {
    std::vector<bool> Found(Items.size());
    for (StringRef Pattern : Patterns) {
      bool IsUsed = false;
      for (auto [I, Each] : enumerate(Items))
        if (Matches(Pattern, Each))
          Found[I] = IsUsed = true;
      note(IsUsed, [&] {
        constexpr size_t MostListed = 8;
        std::set<std::string> Known;
        for (const Item &Each : Items)
          if (Known.size() <= MostListed && !NameOf(Each).empty())
            Known.insert(NameOf(Each));
        return ("no " + Kind + " matches '" + Pattern + "'; the profile has " +
                (Known.empty() ? "none" : join(Known, ", ")) +
                (Known.size() > MostListed ? " and maybe more" : ""))
            .str();
      });
    }
    return Found;
  }

  template <typename Rule, typename Namer>
  void chooseSets(StringRef Kind, ArrayRef<std::string> Patterns, Rule Matches,
                  Namer NameOf) {
    if (Patterns.empty())
      return;
    std::vector<bool> Found = match(
        Kind, Patterns, P.Sets,
        [&](StringRef Pattern, const profile::Set &S) {
          return Matches(Pattern, S.Run);
        },
        [&](const profile::Set &S) -> std::string { return NameOf(S.Run); });
    for (size_t I = 0; I != Found.size(); ++I)
      Out.Sets[I] = Out.Sets[I] && Found[I];
  }

  void chooseThreads() {
    using trace::Process;
    chooseSets(
        "process", Wanted.Processes,
        [](StringRef Pattern, const Process &Run) {
          return Pattern == utostr(Run.pid()) ||
                 matchesPath(Pattern, Run.Program);
        },
        [](const Process &Run) {
          return (sys::path::filename(Run.Program) + " (" + Twine(Run.pid()) +
                  ")")
              .str();
        });
    chooseSets(
        "host", Wanted.Hosts,
        [](StringRef Pattern, const Process &Run) {
          return matchesGlob(Pattern, Run.Host);
        },
        [](const Process &Run) { return Run.Host; });
    chooseSets(
        "rank", Wanted.Ranks,
        [](StringRef Pattern, const Process &Run) {
          return Run.Rank && matchesRank(Pattern, *Run.Rank);
        },
        [](const Process &Run) { return Run.Rank ? utostr(*Run.Rank) : ""; });

    for (auto [I, T] : enumerate(P.Threads))
      Out.Threads[I] = Wanted.Threads.empty() && Out.Sets[T.Set];
    for (StringRef Pattern : Wanted.Threads) {
      bool IsUsed = false;
      for (auto [I, T] : enumerate(P.Threads))
        if (matchesThread(Pattern, T.Name, T.Tid)) {
          IsUsed = true;
          Out.Threads[I] = Out.Sets[T.Set];
        }
      note(IsUsed, [&] { return toString(noSuchThread(Pattern)); });
    }
  }

  std::vector<Index> find(StringRef Flag, StringRef Pattern) {
    // In a comparison, both sides have to choose the same.
    if (!Partner && !Ran)
      Ran = flatten(P);
    std::vector<Index> Found = findFunctions(P, Pattern, Ran ? &*Ran : nullptr);
    if (Partner)
      append_range(Found, findFunctions(*Partner, Pattern));
    note(!Found.empty(), [&] {
      return Flag.str() + ": " +
             toString(findSomeFunctions(P, Pattern).takeError());
    });
    return Found;
  }

  void focusOn(size_t Set, StringRef Flag, StringRef Pattern) {
    Out.InFocus.require(Set);
    for (Index F : find(Flag, Pattern))
      Out.InFocus.add(Set, F);
  }

  void markFunctions(StringRef Flag, ArrayRef<std::string> Patterns,
                     Choice::Mark With) {
    for (StringRef Pattern : Patterns)
      for (Index F : find(Flag, Pattern))
        Out.Marks[F] |= With;
  }

  void markModules(ArrayRef<std::string> Patterns, bool Matching,
                   Choice::Mark With) {
    if (Patterns.empty())
      return;
    std::vector<bool> Found = match(
        "module", Patterns, P.Modules,
        [](StringRef Pattern, const profile::Module &M) {
          // "libz" and "libz.so" both mean libz.so.1.
          return matchesPath(Pattern, M.Path) ||
                 StringRef(M.Name).starts_with((Pattern + ".").str());
        },
        [](const profile::Module &M) { return M.Name; });
    for (auto [F, Marks] : zip_equal(P.Functions, Out.Marks))
      if ((F.Module != None && Found[F.Module]) == Matching)
        Marks |= With;
  }

  void markText() {
    if (Wanted.Text.empty())
      return;
    Search For(Wanted.Text);
    bool IsUsed = false;
    for (auto [I, Marks] : enumerate(Out.Marks))
      if (For.matches(P.Functions[I]) ||
          (Partner && For.matches(Partner->Functions[I])))
        IsUsed = true;
      else
        Marks |= Wanted.TextHides ? Choice::Hidden : Choice::Unlisted;
    note(IsUsed, [&] {
      return "--filter: no function has '" + Wanted.Text + "' in its name";
    });
  }

  const Profile &P, *Partner;
  const Filters &Wanted;
  std::optional<Flat> Ran;
};

} // namespace

Expected<Sides<Choice>> choose(Profiles From, const Filters &Wanted,
                               bool AreUnified) {
  if (Wanted.Narrow.size() >= Focus::MostSets)
    return createStringError("--narrow can be given at most " +
                             Twine(Focus::MostSets - 1) + " times");
  Sides<Choice> Chosen;
  Sides<std::vector<std::string>> Misses;
  for (Side S : sidesOf(From)) {
    Chooser One(*From[S], AreUnified ? From[otherSide(S)] : nullptr, Wanted);
    Chosen[S] = std::move(One.Out);
    Misses[S] = std::move(One.Misses);
  }
  for (auto [I, Why] : enumerate(Misses.New))
    if (!Why.empty() && (!From.Old || !Misses.Old[I].empty()))
      return createStringError(Why);
  return Chosen;
}

bool matchesThread(StringRef Pattern, StringRef Name, uint32_t Tid) {
  return Pattern == utostr(Tid) || matchesGlob(Pattern, Name);
}

Error noSuchThread(StringRef Pattern) {
  return createStringError(
      "no thread matches '" + Pattern +
      "'; list them with 'footfall report --view threads'");
}

} // namespace footfall::analysis
