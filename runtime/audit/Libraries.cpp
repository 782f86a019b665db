// The loader remembers three things about a library's file, and all of them
// have to be the original's:
//
//  - its name, which dladdr and dl_iterate_phdr show;
//  - its directory, which is the library's $ORIGIN;
//  - its device and inode. With those, a file that is opened again by another
//    name is the same library even if the supervisor has gone, and two files
//    with equal contents are two libraries although they share a copy.
//
// For a name that it searched for, the loader keeps the first two by itself.
// For a name with a slash it takes them from the copy's path, into memory that
// it will free. So that path is padded with slashes until the original's fits.

#include "Libraries.h"
#include "Dlmopen.h"
#include "Files.h"
#include "LinkMap.h"
#include "Supervisor.h"

using namespace footfall::rt;

namespace footfall::audit {
namespace {

/// The last path that was replaced, until the loader has mapped it.
struct {
  bool IsActive = false;
  Path Name, Absolute, Copy;
  FileId OriginalId, CopyId;
} Pending;

/// Of the library that the loader is searching for.
bool IsForOtherNamespace;

bool isExecutable(const link_map &Module) { return !Module.l_name[0]; }

/// The length of the reference to \p Token at the start of \p Text, or zero.
uint64_t matchToken(Slice Text, Slice Token) {
  if (Text.startsWith("${"))
    return Text.drop(2).startsWith(Token) &&
                   Text.drop(2 + Token.size()).startsWith("}")
               ? Token.size() + 3
               : 0;
  if (!Text.startsWith("$") || !Text.drop(1).startsWith(Token))
    return 0;
  char Next = Text.size() > Token.size() + 1 ? Text[Token.size() + 1] : '/';
  bool GoesOn = Next == '_' || (Next >= '0' && Next <= '9') ||
                (Next >= 'A' && Next <= 'Z') || (Next >= 'a' && Next <= 'z');
  return GoesOn ? 0 : Token.size() + 1;
}

/// The loader expands a name only after the agent has seen it.
bool expandName(Slice Name, link_map &Requester, Path &Out) {
  for (Slice Rest = Name; !Rest.empty();) {
    if (matchToken(Rest, "LIB") || matchToken(Rest, "PLATFORM")) {
      supervisor::reportFailure(Name, "only the loader knows what $LIB and "
                                      "$PLATFORM stand for");
      return false;
    }
    uint64_t Length = matchToken(Rest, "ORIGIN");
    Slice Piece = !Length                   ? Rest.take(1)
                  : isExecutable(Requester) ? directoryOf(executablePath())
                                            : originOf(Requester);
    if (Piece.empty())
      return false;
    Out << Piece;
    Rest = Rest.drop(Length ? Length : 1);
  }
  return true;
}

bool makeAbsolute(Slice Name, Path &Out) {
  if (!Name.startsWith("/")) {
    Out << currentDirectory();
    if (!Out.slice().startsWith("/"))
      return false;
    if (!Out.slice().endsWith("/"))
      Out << '/';
  }
  return !(Out << Name).overflowed();
}

bool isLoaded(FileId File, link_map &Requester) {
  for (link_map *M = &firstBeside(Requester); M; M = M->l_next)
    if (FileId *Loaded = fileIdOf(*M); Loaded && *Loaded == File)
      return true;
  return false;
}

bool prepareCopy(Topic About) {
  Slice Copy = supervisor::askForCopy(About, Pending.Absolute.slice(),
                                      Pending.OriginalId)
                   .Copy;
  if (Copy.empty())
    return false;
  Pending.Copy.clear();
  for (uint64_t Size = Copy.size(); Size < Pending.Absolute.size(); ++Size)
    Pending.Copy << '/';
  Pending.Copy << Copy;

  // The loader would not fall back on the original.
  Descriptor File(openFile(Pending.Copy.chars()));
  Pending.CopyId = identify("", File.get(), AT_EMPTY_PATH);
  if (!File)
    supervisor::reportFailure(Pending.Absolute.slice(),
                              "the process cannot read its instrumented copy");
  return static_cast<bool>(File);
}

void overwrite(char *Old, Slice New) {
  __builtin_memcpy(Old, New.begin(), New.size());
  Old[New.size()] = '\0';
}

} // namespace

const char *redirectLibrary(const char *Name, link_map &Requester,
                            unsigned Stage) {
  Pending.IsActive = false;
  Pending.Name.clear();
  if (Stage == LA_SER_ORIG)
    IsForOtherNamespace = takeDlmopenMark(Name);
  if (Stage != LA_SER_ORIG)
    Pending.Name << Name;
  else if (!Slice(Name).contains("/") ||
           !expandName(Name, Requester, Pending.Name))
    return Name;

  Pending.OriginalId = identify(Pending.Name.chars());
  if (Pending.Name.overflowed() || Pending.OriginalId == FileId{} ||
      (!IsForOtherNamespace && isLoaded(Pending.OriginalId, Requester)) ||
      !makeAbsolute(Pending.Name.slice(), Pending.Absolute.clear()))
    return Name;
  Pending.IsActive =
      prepareCopy(Stage == LA_SER_RUNPATH && isExecutable(Requester)
                      ? Topic::LibraryOnRunPath
                      : Topic::Library);
  return Pending.IsActive ? Pending.Copy.chars() : Name;
}

void disguiseLibrary(link_map &Library) {
  Slice Name = Library.l_name;
  bool HasCopysName = Name == Pending.Copy.slice();
  bool IsCopy =
      Pending.IsActive && (HasCopysName || Name == Pending.Name.slice());
  Pending.IsActive = false;
  if (!knowsLayout())
    learnLayout(Library, IsCopy ? Pending.CopyId : identify(Library.l_name));
  if (!IsCopy)
    return;

  if (FileId *File = fileIdOf(Library))
    *File = Pending.OriginalId;
  if (!HasCopysName)
    return;
  overwrite(Library.l_name, Pending.Name.slice());
  // It was allocated for the whole path, and then cut.
  if (char *Origin = originOf(Library))
    overwrite(Origin, directoryOf(Pending.Absolute.slice()));
}

} // namespace footfall::audit
