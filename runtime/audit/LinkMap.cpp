// The private fields move between releases of glibc, so they are found by their
// values: a library's device and inode numbers, and a pointer to the directory
// in its name. Every program loads a library that shows both, libc.

#include "LinkMap.h"
#include "Files.h"

using namespace footfall::rt;

namespace footfall::audit {
namespace {

/// Twice the size of the whole structure in glibc 2.36.
constexpr uint64_t SearchLimit = 2400;

uint64_t FileIdOffset, OriginOffset;

template <typename T> T *fieldAt(link_map &Module, uint64_t Offset) {
  return pointerTo<T>(addressOf(&Module) + Offset);
}

/// \p Address may be any number.
bool holdsString(uint64_t Address, Slice Text) {
  auto CanRead = [](uint64_t Byte) { return isReadable(Byte & ~uint64_t{7}); };
  return Address >= PageSize && CanRead(Address) &&
         CanRead(Address + Text.size()) &&
         Slice(pointerTo<char>(Address), Text.size()) == Text &&
         *pointerTo<char>(Address + Text.size()) == '\0';
}

uint64_t findFileId(link_map &Library, FileId File) {
  for (uint64_t At = sizeof(link_map);
       At != SearchLimit && isReadable(addressOf(&Library) + At + 8); At += 8)
    if (*fieldAt<FileId>(Library, At) == File)
      return At;
  return 0;
}

/// It is a little before the file's numbers.
uint64_t findOrigin(link_map &Library) {
  Slice Directory = directoryOf(Library.l_name);
  for (uint64_t At = FileIdOffset; At >= sizeof(link_map); At -= 8)
    if (holdsString(*fieldAt<uint64_t>(Library, At), Directory))
      return At;
  return 0;
}

} // namespace

void learnLayout(link_map &Library, FileId File) {
  if (!FileIdOffset && File != FileId{})
    FileIdOffset = findFileId(Library, File);
  if (!OriginOffset && Library.l_name[0] == '/')
    OriginOffset = findOrigin(Library);
}

bool knowsLayout() { return FileIdOffset && OriginOffset; }

FileId *fileIdOf(link_map &Module) {
  return FileIdOffset ? fieldAt<FileId>(Module, FileIdOffset) : nullptr;
}

char *originOf(link_map &Library) {
  constexpr uint64_t Unknown = ~uint64_t{0};
  uint64_t Origin =
      OriginOffset ? *fieldAt<uint64_t>(Library, OriginOffset) : 0;
  return Origin == Unknown ? nullptr : pointerTo<char>(Origin);
}

link_map &firstBeside(link_map &Module) {
  link_map *First = &Module;
  while (First->l_prev)
    First = First->l_prev;
  return *First;
}

} // namespace footfall::audit
