// A name's pattern matches the symbol, the source name, or that without its
// parameters. A path's pattern matches the whole path, or any tail of it that
// starts after a slash.

#include "instrument/metadata/Patterns.h"
#include "instrument/Demangle.h"

using namespace llvm;

namespace footfall::metadata {
namespace {

using Spellings = SmallVector<std::string>;

Spellings spellName(StringRef Symbol, const std::string &Name) {
  Spellings All{Symbol.str(), Name};
  ItaniumPartialDemangler Parts;
  if (!Parts.partialDemangle(All[0].c_str()))
    if (std::unique_ptr<char, decltype(&std::free)> Bare{
            Parts.getFunctionName(nullptr, nullptr), std::free})
      All.push_back(instrument::withoutModules(Bare.get()));
  // In Rust, a trait's method is "<Type as Trait>::method".
  if (auto [Type, Rest] = StringRef(Name).split(" as ");
      Type.consume_front("<"))
    All.push_back((Type + "::" + Rest.rsplit(">::").second).str());
  return All;
}

Spellings spellPath(StringRef Path) {
  Spellings All;
  for (; !Path.empty(); Path = Path.split('/').second)
    All.push_back(Path.str());
  return All;
}

} // namespace

Expected<Patterns> Patterns::create(ArrayRef<std::string> Include,
                                    ArrayRef<std::string> Exclude) {
  Patterns Result;
  for (bool Excludes : {false, true})
    for (StringRef Given : Excludes ? Exclude : Include) {
      StringRef Text = Given;
      bool IsForPaths = Text.consume_front("src:");
      Expected<GlobPattern> Glob = GlobPattern::create(Text);
      if (!Glob)
        return createStringError("bad pattern '" + Given +
                                 "': " + toString(Glob.takeError()));
      Result.All.push_back({std::move(*Glob), IsForPaths, Excludes});
    }
  return Result;
}

bool Patterns::select(StringRef Symbol, function_ref<std::string()> Name,
                      function_ref<std::string()> Path) const {
  std::optional<Spellings> Names, Paths;
  bool IsSelected = All.empty() || All.front().Excludes;
  for (const Pattern &P : All) {
    std::optional<Spellings> &Texts = P.IsForPaths ? Paths : Names;
    if (!Texts)
      Texts = P.IsForPaths ? spellPath(Path()) : spellName(Symbol, Name());
    if (any_of(*Texts, [&](StringRef Text) { return P.Glob.match(Text); }))
      IsSelected = !P.Excludes;
  }
  return IsSelected;
}

} // namespace footfall::metadata
