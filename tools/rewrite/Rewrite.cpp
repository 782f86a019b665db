// Whole functions are copied to a new segment, with probes between their
// instructions, and each old entry becomes a jump to its copy. No address in
// the file changes, so nothing has to know which words are pointers.
//
//   decode    one instruction: what it reads, kills and costs
//   analyse   functions, blocks, liveness, and where the probes go
//   describe  names, lines and units
//   emit      the new code
//   unwind    its call frames and exception tables
//   elf       writing the new file

#include "rewrite/Rewrite.h"
#include "object/DebugFile.h"
#include "object/SharedEntries.h"
#include "rewrite/Layout.h"
#include "rewrite/Suitability.h"
#include "rewrite/analyse/StackCopies.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace footfall::rewrite {
namespace {

Error writeWhole(Output &Out, StringRef Path) {
  auto Failed = [&](const Twine &Why) {
    return createStringError("cannot write " + Path + ": " + Why);
  };
  sys::fs::file_status Old;
  if (!sys::fs::status(Path, Old) && !sys::fs::is_regular_file(Old))
    return Failed("it is not a regular file");
  // Never set-uid: it would load a library from wherever Footfall is.
  ErrorOr<sys::fs::perms> Mode = sys::fs::getPermissions(Out.input().path());
  Expected<sys::fs::TempFile> Temporary = sys::fs::TempFile::create(
      Path + ".%%%%%%.tmp",
      (Mode ? *Mode & sys::fs::all_all : sys::fs::all_all) |
          sys::fs::owner_write);
  if (!Temporary)
    return Failed(toString(Temporary.takeError()));
  raw_fd_ostream Stream(Temporary->FD, /*shouldClose=*/false);
  Out.write(Stream);
  Stream.flush();
  if (std::error_code Code = Stream.error()) {
    Stream.clear_error();
    consumeError(Temporary->discard());
    return Failed(Code.message());
  }
  if (Error E = Temporary->keep(Path))
    return Failed(toString(std::move(E)));
  return Error::success();
}

} // namespace

Expected<Inspection> inspect(StringRef Path) {
  Expected<ElfFile> Any = ElfFile::open(Path);
  if (!Any)
    return Any.takeError();
  Inspection Result{probesIn(*Any),
                    Any->findSegment(ELF::PT_INTERP) != nullptr};
  if (Result.Has != Probes::None)
    return Result;
  Expected<ElfFile> File = ElfFile::openLinked(Path);
  if (!File)
    return File.takeError();
  std::optional<ElfFile> Debug = cantFail(openDebugFile(*File, ""));
  if (Debug)
    Result.DebugFile = Debug->path();
  Result.HasSharedEntries =
      objects::openSharedEntries(Debug ? *Debug : *File).has_value();
  return Result;
}

Expected<Outcome> instrument(StringRef Input, StringRef Path,
                             const Options &Opts) {
  Expected<ElfFile> File = ElfFile::openLinked(Input);
  if (!File)
    return File.takeError();
  Expected<std::optional<ElfFile>> Separate =
      openDebugFile(*File, Opts.DebugFile);
  if (!Separate)
    return Separate.takeError();
  std::vector<Symbol> Symbols = File->symbols();
  if (*Separate && !File->findSection(ELF::SHT_SYMTAB))
    append_range(Symbols, (*Separate)->symbols());
  if (Error E = checkSuitability(*File, Symbols))
    return E;

  Module M(*File);
  if (Error E = findParts(M, std::move(Symbols)))
    return E;
  joinParts(M);
  checkFunctions(M);
  checkAddressTests(M);
  Sources Debug(*Separate ? **Separate : *File);
  Identities Known(M, Debug);
  if (Error E = selectFunctions(M, Known, Opts))
    return E;
  M.SwitchesStacks = switchesStacks(M);
  findPublicFunctions(M);
  findHookableFunctions(M);
  findBlocks(M);
  placePatches(M, [&](const Function &F) { return Known.originOf(F).Body; });
  findLiveness(M);

  Outcome Result;
  std::vector<Plan> Plans;
  for (const Function &F : M.Functions) {
    if (F.Is == Fate::Refused)
      Result.Skipped.push_back({Known.nameOf(F), F.Reason});
    if (!F.isMoved())
      continue;
    Plans.push_back(planCalls(M, F));
    if (Opts.CountBlocks)
      planEdges(M, Plans.back());
  }
  planGaps(M, Plans);
  if (Opts.Timeline)
    planEvents(Plans, Opts.UntimedBelow);
  else if (!Opts.CountBlocks)
    planShortcuts(M, Plans);
  Result.NumInstrumented = Plans.size();

  Output Out(*File);
  if (Error E = layOut(M, Plans, Known, Debug, Opts.RuntimeDirectory, Out))
    return E;
  if (Error E = writeWhole(Out, Path))
    return E;
  return Result;
}

} // namespace footfall::rewrite
