// The line is read as clang reads it, so that "-o -c" and "-Xlinker -shared"
// mean here what they mean there.

#include "Facts.h"
#include "ClangOptions.h"
#include "Installation.h"

#include "instrument/metadata/CodeFlags.h"

#include "clang/Driver/Types.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace FOOTFALL_CLANG_OPTIONS::options;
namespace types = clang::driver::types;

namespace footfall::driver {
namespace {

class Classifier {
public:
  explicit Classifier(const opt::ArgList &Arguments) : Arguments(Arguments) {}

  Facts run() {
    for (const opt::Arg *A : Arguments)
      read(*A);
    Result.Builds = HasLinkInput || Result.CompilesSource;
    Result.ForeignTarget = foreignTarget();
    Result.Obstacle = obstacle();
    Result.Output = Arguments.getLastArgValue(OPT_o, Result.Output).str();
    Result.OnlyPreprocesses = Arguments.hasArg(OPT_E);
    // A cache names the language. Other options make output that is for
    // reading.
    const bool MayBeForCache =
        Result.OnlyPreprocesses && Arguments.hasArg(OPT_x) &&
        !Arguments.hasArg(OPT_M, OPT_MM, OPT_dM, OPT_dD, OPT_C, OPT_CC);
    // Newer versions of sccache ask for this instead of -P.
    const bool Minimises = Arguments.hasArg(OPT_fminimize_whitespace);
    Result.WritesLineMarkers = MayBeForCache && (HasSourceFile || Minimises) &&
                               !Arguments.hasArg(OPT_P);
    Result.PreprocessesForCache =
        MayBeForCache && (Minimises || Arguments.hasArg(OPT_P)) &&
        !Arguments.hasArg(OPT_o) && Result.Inputs.size() == 1 &&
        sys::fs::is_regular_file(Result.Inputs[0]);
    Result.AsksForVersion = Arguments.hasArg(OPT__HASH_HASH_HASH) &&
                            Result.Inputs == std::vector<std::string>{"-"};
    Result.MapsPaths = Arguments.hasArg(
        OPT_ffile_prefix_map_EQ, OPT_fdebug_prefix_map_EQ,
        OPT_ffile_compilation_dir_EQ, OPT_fdebug_compilation_dir_EQ);
    Result.HasEntryHooks =
        Arguments.hasArg(OPT_finstrument_functions_after_inlining,
                         OPT_finstrument_function_entry_bare);
    Result.TracksLocations = Arguments.hasArg(
        OPT_Rpass_EQ, OPT_Rpass_missed_EQ, OPT_Rpass_analysis_EQ,
        OPT_fprofile_sample_use_EQ, OPT_fsave_optimization_record,
        OPT_fsave_optimization_record_EQ, OPT_foptimization_record_file_EQ,
        OPT_foptimization_record_passes_EQ);
    Result.IsForProfiles = Arguments.hasArg(
        OPT_fprofile_generate, OPT_fprofile_generate_EQ,
        OPT_fcs_profile_generate, OPT_fcs_profile_generate_EQ, OPT_fprofile_use,
        OPT_fprofile_use_EQ, OPT_fprofile_sample_use_EQ,
        OPT_fdebug_info_for_profiling, OPT_fpseudo_probe_for_profiling);
    const opt::Arg *Debug = Arguments.getLastArg(OPT_g_Group);
    Result.ForbidsDebugInfo = Debug && (Debug->getOption().matches(OPT_g0) ||
                                        Debug->getOption().matches(OPT_ggdb0));
    Result.CodeFlags = codeFlags();
    Result.UsesOwnLld = usesOwnLld();
    Result.MayDefer = mayDefer();
    readLinkerWords();
    Result.RunsLinker = HasLinkInput && !stopsBeforeLink();
    if (Result.RunsLinker && !IsRelocatable)
      Result.Links = linkKind();
    return Result;
  }

private:
  void read(const opt::Arg &A) {
    const opt::Option &Option = A.getOption();
    if (Option.matches(OPT_x)) {
      Language = types::lookupTypeForTypeSpecifier(A.getValue());
    } else if (Option.matches(OPT_INPUT) || Option.matches(OPT__DASH_DASH)) {
      for (StringRef Input : A.getValues())
        readInput(Input);
    } else if (Option.hasFlag(LinkerInput)) {
      HasLinkInput = true;
      if (Option.matches(OPT_Wl_COMMA) || Option.matches(OPT_Xlinker))
        append_range(LinkerWords, A.getValues());
    }
  }

  void readInput(StringRef Name) {
    const types::ID Usual =
        types::lookupTypeForExtension(sys::path::extension(Name).substr(1));
    // The preprocessor is also used for scripts and for other languages.
    HasSourceFile |= Usual == types::TY_C || Usual == types::TY_CXX ||
                     Usual == types::TY_CXXModule;
    types::ID Type = Language;
    if (Type == types::TY_INVALID || Type == types::TY_Nothing)
      Type = Usual;
    // Clang reads standard input as C when it only preprocesses.
    if (Name == "-" && Type == types::TY_INVALID)
      Type = types::TY_C;
    bool IsKnown = Type != types::TY_INVALID;
    if (IsKnown && types::isLLVMIR(Type))
      Result.CompilesIR = true;
    else if (IsKnown && types::isAcceptedByClang(Type))
      Result.CompilesSource = true;
    HasLinkInput |= !IsKnown || !types::onlyPrecompileType(Type);
    Result.Inputs.push_back(Name.str());
    NamesLibc |= sys::path::filename(Name).starts_with("libc.");
  }

  void readLinkerWords() {
    Result.MakesLibrary = Arguments.hasArg(OPT_shared);
    IsRelocatable = Arguments.hasArg(OPT_r);
    IsStatic = Arguments.hasArg(OPT_static, OPT_static_pie);
    Result.HasRunPath = Arguments.hasArg(OPT_rpath);
    for (const std::string &Script : Arguments.getAllArgValues(OPT_T))
      readScript(Script);
    if (const opt::Arg *Entry = Arguments.getLastArg(OPT_e))
      Result.Entry = Entry->getValue();
    Result.Libraries = Arguments.getAllArgValues(OPT_l);
    Result.LibraryDirectories = Arguments.getAllArgValues(OPT_L);
    NamesLibc |= any_of(Result.Libraries, isLibc);

    for (auto [Index, Word] : enumerate(LinkerWords)) {
      if (!Word.starts_with("-")) {
        if (!Index || !is_contained<StringRef>(
                          {"-o", "--output", "-soname", "--soname", "-h"},
                          LinkerWords[Index - 1]))
          Result.Inputs.push_back(Word.str());
        continue;
      }
      if (Word.starts_with("-l") || Word.starts_with("-L"))
        (Word[1] == 'l' ? Result.Libraries : Result.LibraryDirectories)
            .push_back(Word.drop_front(2).str());
      auto [Name, Value] = Word.ltrim('-').split('=');
      if (Value.empty() && Index + 1 != LinkerWords.size())
        Value = LinkerWords[Index + 1];
      Result.MakesLibrary |= Name == "shared" || Name == "Bshareable";
      IsRelocatable |=
          is_contained<StringLiteral>({"r", "i", "Ur", "relocatable"}, Name);
      IsStatic |= Name == "no-dynamic-linker";
      Result.HasRunPath |= Name == "rpath" || Name.starts_with("R");
      NamesLibc |= Name.starts_with("l") && isLibc(Name.drop_front());
      if (Name == "T" || Name == "script")
        readScript(Value);
      if (Name == "e" || Name == "entry")
        Result.Entry = Value;
    }
  }

  static bool isLibc(StringRef Library) {
    return Library == "c" || Library.starts_with(":libc.");
  }

  void readScript(StringRef Path) {
    SmallVector<StringRef, 2> Parts;
    // Reading a pipe would take the script away from the linker.
    if (!Result.Entry.empty() || !sys::fs::is_regular_file(Path))
      return;
    if (auto Script = MemoryBuffer::getFile(Path);
        Script &&
        Regex("ENTRY *\\( *([^) ]+)").match((*Script)->getBuffer(), &Parts))
      Result.Entry = Parts[1];
  }

  std::string codeFlags() const {
    std::vector<std::string> Words;
    for (const opt::Arg *A : Arguments)
      if (!A->getOption().matches(OPT_INPUT))
        Words.push_back(A->getSpelling().str() + join(A->getValues(), ","));
    return metadata::codeFlags(Words);
  }

  /// Clang looks beside itself first, unless it is told otherwise.
  bool usesOwnLld() const {
    const StringRef Name = Arguments.getLastArgValue(OPT_fuse_ld_EQ);
    if (!Name.starts_with("lld") || Arguments.hasArg(OPT_ld_path_EQ, OPT_B))
      return false;
    SmallString<128> Beside;
    if (sys::fs::real_path(Installation::clang(), Beside))
      return false;
    sys::path::remove_filename(Beside);
    return (Name == "lld" || Name == "lld-" + utostr(LLVM_VERSION_MAJOR)) &&
           sys::fs::can_execute(Beside + "/ld.lld");
  }

  /// A sanitizer's calls would be there by then, and get probes.
  bool mayDefer() const {
    const opt::Arg *Level = Arguments.getLastArg(OPT_O_Group);
    return Result.UsesOwnLld && !Result.ForbidsDebugInfo && Level &&
           !Level->getOption().matches(OPT_O0) &&
           Arguments.hasFlag(OPT_flto_EQ, OPT_fno_lto, false) &&
           !Arguments.hasFlag(OPT_ffat_lto_objects, OPT_fno_fat_lto_objects,
                              false) &&
           !Arguments.hasArg(OPT_fsanitize_EQ, OPT_fsanitize_coverage);
  }

  bool stopsBeforeLink() const {
    return Arguments.hasArg(OPT_Action_Group, OPT_M, OPT_MM, OPT__analyze,
                            OPT_emit_ast, OPT_emit_static_lib);
  }

  Link linkKind() const {
    // libtool links C++ libraries with -nostdlib. They still get a loader.
    if (Result.MakesLibrary)
      return Link::Dynamic;
    if (Arguments.hasArg(OPT_nostdlib, OPT_nodefaultlibs, OPT_nolibc) &&
        !NamesLibc)
      return Link::Freestanding;
    return IsStatic ? Link::Static : Link::Dynamic;
  }

  std::string foreignTarget() const {
    const opt::Arg *Width =
        Arguments.getLastArg(OPT_m16, OPT_m32, OPT_mx32, OPT_m64);
    if (Width && !Width->getOption().matches(OPT_m64))
      return Width->getSpelling().str();
    StringRef Name = Arguments.getLastArgValue(OPT_target);
    Triple Target(Triple::normalize(Name));
    bool IsOurs = Target.getArch() == Triple::x86_64 && Target.isOSGlibc() &&
                  Target.isOSLinux() && !Target.isX32() && !Target.isMusl();
    return IsOurs ? "" : Name.str();
  }

  std::string obstacle() const {
    if (Arguments.hasFlag(OPT_femulated_tls, OPT_fno_emulated_tls, false))
      return "-femulated-tls";
    if (is_contained(Arguments.getAllArgValues(OPT_fsanitize_EQ), "dataflow"))
      return "-fsanitize=dataflow";
    if (Arguments.getLastArgValue(OPT_masm_EQ) == "intel" &&
        !Arguments.hasFlag(OPT_fintegrated_as, OPT_fno_integrated_as, true))
      return "-masm=intel -fno-integrated-as";
    return {};
  }

  const opt::ArgList &Arguments;
  Facts Result;
  types::ID Language = types::TY_INVALID;
  SmallVector<StringRef> LinkerWords;
  bool HasLinkInput = false, IsRelocatable = false, IsStatic = false,
       NamesLibc = false, HasSourceFile = false;
};

} // namespace

Facts classify(ArrayRef<const char *> Words) {
  ClangOptions Line(Words);
  // After a trailing "-o", anything added would be taken for the output. And
  // "-cc1" must stay first.
  if (Line.NumMissing ||
      (!Words.empty() && StringRef(Words[0]).starts_with("-cc1")))
    return {};
  return Classifier(Line.Arguments).run();
}

} // namespace footfall::driver
