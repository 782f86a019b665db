// The patterns mean what the pass's do. A name's pattern matches the symbol,
// the source name, or that without its parameters. A path's pattern matches the
// whole path, or any tail of it that starts after a slash.

#include "rewrite/describe/Identities.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;

namespace footfall::rewrite {
namespace {

struct Pattern {
  GlobPattern Glob;
  bool IsForPaths, Excludes;
};

SmallVector<std::string> spellings(const Function &F, const Identities &Known,
                                   bool OfPath) {
  SmallVector<std::string> All;
  if (OfPath) {
    const Origin &O = Known.originOf(F);
    for (StringRef Tail = O.File.empty() ? O.MainFile : O.File; !Tail.empty();
         Tail = Tail.split('/').second)
      All.push_back(Tail.str());
    return All;
  }
  All = {F.symbol().str(), Known.nameOf(F)};
  ItaniumPartialDemangler Parts;
  if (All[0] != All[1] && !Parts.partialDemangle(All[0].c_str()))
    if (std::unique_ptr<char, decltype(&std::free)> Bare{
            Parts.getFunctionName(nullptr, nullptr), std::free})
      All.emplace_back(Bare.get());
  return All;
}

} // namespace

Error selectFunctions(Module &M, const Identities &Known, const Options &Opts) {
  std::vector<Pattern> Patterns;
  for (const auto *List : {&Opts.Include, &Opts.Exclude})
    for (const std::string &Given : *List) {
      StringRef Text = Given;
      bool IsForPaths = Text.consume_front("src:");
      Expected<GlobPattern> Glob = GlobPattern::create(Text);
      if (!Glob)
        return createStringError("bad pattern '" + Given +
                                 "': " + toString(Glob.takeError()));
      Patterns.push_back({*Glob, IsForPaths, List == &Opts.Exclude});
    }

  for (Function &F : M.Functions) {
    // Exclusions come last, so they win.
    bool IsWanted = Opts.Include.empty();
    for (const Pattern &P : Patterns)
      if (any_of(spellings(F, Known, P.IsForPaths),
                 [&](StringRef Text) { return P.Glob.match(Text); }))
        IsWanted = !P.Excludes;
    if (!IsWanted)
      F.Is = Fate::Ignored;
  }
  return Error::success();
}

} // namespace footfall::rewrite
