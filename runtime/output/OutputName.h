// Chooses the names of profiles, and never takes one that is in use. All of it
// is for jobs, or for the start.

#ifndef FOOTFALL_RUNTIME_OUTPUT_OUTPUTNAME_H
#define FOOTFALL_RUNTIME_OUTPUT_OUTPUTNAME_H

#include "system/Strings.h"

namespace footfall::rt {

/// Relative patterns are resolved from here, wherever the program goes next.
void rememberStartDirectory();

/// False after chroot, when its path would lead somewhere else.
bool isInStartRoot();

/// Takes what patterns stand for from the header, before the program could
/// change that. In a forked child, only its id and its start are new.
void rememberNameFacts(bool IsChild);

/// The absolute path that \p Pattern gives for a save.
void expandPattern(Slice Pattern, uint32_t Number, Path &Out);

/// A private file, to be given its name once it is whole. Until then it has
/// none, or where that cannot be, a hidden one. All return zero, or the negated
/// error number.
class NewFile {
public:
  /// In the directory that \p Pattern leads to, which is made if need be.
  NewFile(Slice Pattern, uint32_t Number);
  NewFile(const NewFile &) = delete;
  NewFile &operator=(const NewFile &) = delete;
  ~NewFile();

  /// Naming it may put another in its place.
  Descriptor &descriptor() { return File; }

  /// Reports what NFS keeps back until a file is closed.
  long finishWriting();

  /// As moveToFreeName.
  long giveFreeName(Slice Pattern, uint32_t &Number, Path &To);
  long replace(const Path &Old);

private:
  long link(const Path &To) const;
  long giveHiddenName();

  bool HasName = false;
  Descriptor File;
};

/// Moves the file at \p From to the first free name, counting up from \p
/// Number. Returns zero, or the negated error number.
long moveToFreeName(const Path &From, Slice Pattern, uint32_t &Number,
                    Path &To);

} // namespace footfall::rt

#endif
