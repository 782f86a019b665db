// A function is selected when it can take probes, has not opted out, matches an
// include pattern if there are any, and matches no exclude pattern.
//
// no_instrument_function leaves no trace in the IR. So the wrapper asks clang
// for an entry hook in every function, which clang notes in an attribute and
// omits where the source opted out. The attribute is read here and removed
// before it becomes a call.

#include "Selection.h"
#include "SourcePath.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;

namespace footfall::pass {
namespace {

constexpr StringLiteral MarkAttribute = "instrument-function-entry-inlined";
constexpr StringLiteral MarkValue = "__cyg_profile_func_enter_bare";

/// The symbol, the full demangled name, and that name without its parameters.
SmallVector<std::string, 3> spellingsOf(const Function &F) {
  std::string Symbol = GlobalValue::dropLLVMManglingEscape(F.getName()).str();
  SmallVector<std::string, 3> Names{Symbol, demangle(Symbol)};
  ItaniumPartialDemangler Demangler;
  if (!Demangler.partialDemangle(Symbol.c_str()))
    if (char *Name = Demangler.getFunctionName(nullptr, nullptr)) {
      Names.emplace_back(Name);
      std::free(Name);
    }
  return Names;
}

class PatternSet {
public:
  /// The patterns must outlive the set.
  Error add(ArrayRef<std::string> Patterns) {
    for (StringRef Text : Patterns) {
      auto &List = Text.consume_front("src:") ? Paths : Names;
      Expected<GlobPattern> Pattern = GlobPattern::create(Text);
      if (!Pattern)
        return createStringError("bad pattern '" + Text +
                                 "': " + toString(Pattern.takeError()));
      List.push_back(std::move(*Pattern));
    }
    return Error::success();
  }

  bool empty() const { return Names.empty() && Paths.empty(); }
  bool matches(const Function &F) const {
    return matchesName(F) || matchesPath(F);
  }

private:
  static bool anyMatches(ArrayRef<GlobPattern> Patterns, StringRef Text) {
    return any_of(Patterns,
                  [&](const GlobPattern &P) { return P.match(Text); });
  }

  bool matchesName(const Function &F) const {
    return !Names.empty() && any_of(spellingsOf(F), [&](StringRef Name) {
      return anyMatches(Names, Name);
    });
  }

  /// The whole path, or any tail of it that starts after a slash.
  bool matchesPath(const Function &F) const {
    if (Paths.empty())
      return false;
    const DISubprogram *Source = F.getSubprogram();
    std::string Path =
        Source ? sourcePath(Source->getFile()) : sourcePath(*F.getParent());
    for (StringRef Tail = Path; !Tail.empty(); Tail = Tail.split('/').second)
      if (anyMatches(Paths, Tail))
        return true;
    return false;
  }

  std::vector<GlobPattern> Names, Paths;
};

/// Clang marks only functions that have a declaration in the source.
bool isCompilerGenerated(const Function &F) {
  if (const DISubprogram *Source = F.getSubprogram())
    if (Source->isArtificial() || Source->isThunk())
      return true;
  static constexpr StringLiteral Prefixes[] = {
      "_GLOBAL__",  "__cxx_global_", "__clang_call_terminate",
      "__tls_init", "_ZTh",          "_ZTv",
      "_ZTc",       "_ZTW"};
  return any_of(Prefixes,
                [&](StringRef P) { return F.getName().starts_with(P); });
}

bool canTakeProbes(const Function &F) {
  return !F.isDeclarationForLinker() && !F.hasFnAttribute(Attribute::Naked) &&
         F.getCallingConv() != CallingConv::X86_INTR &&
         !F.isPresplitCoroutine();
}

} // namespace

Expected<std::vector<Function *>> selectFunctions(Module &M,
                                                  const Options &Opts) {
  PatternSet Include, Exclude;
  if (Error E =
          joinErrors(Include.add(Opts.Include), Exclude.add(Opts.Exclude)))
    return E;

  std::vector<Function *> Selected;
  for (Function &F : M) {
    Attribute Mark = F.getFnAttribute(MarkAttribute);
    bool OptedOut = Opts.Marked && !Mark.isValid() && !isCompilerGenerated(F);
    if (!Opts.KeepMarks && Mark.getValueAsString() == MarkValue)
      F.removeFnAttr(MarkAttribute);
    if (canTakeProbes(F) && !OptedOut &&
        (Include.empty() || Include.matches(F)) && !Exclude.matches(F))
      Selected.push_back(&F);
  }
  return Selected;
}

} // namespace footfall::pass
