// Chooses the names of profiles, and never takes one that is in use. All of it
// needs the keeper's exclusion.

#ifndef FOOTFALL_RUNTIME_OUTPUTNAME_H
#define FOOTFALL_RUNTIME_OUTPUTNAME_H

#include "Strings.h"

namespace footfall::rt {

/// Relative patterns are resolved from here, wherever the program goes next.
void rememberStartDirectory();

/// The absolute path that \p Pattern gives for a save.
void expandPattern(Slice Pattern, uint32_t Number, Path &Out);

/// A hidden file, to be given its name once it is whole. Removed otherwise.
class NewFile {
public:
  /// In the directory that \p Pattern leads to, which is made if need be.
  NewFile(Slice Pattern, uint32_t Number);
  NewFile(const NewFile &) = delete;
  NewFile &operator=(const NewFile &) = delete;
  ~NewFile();

  Descriptor &descriptor() { return File; }
  const Path &name() const;

private:
  Descriptor File;
};

/// Moves the file at \p From to the first free name, counting up from \p
/// Number. Returns zero, or the negated error number.
long moveToFreeName(const Path &From, Slice Pattern, uint32_t &Number,
                    Path &To);

} // namespace footfall::rt

#endif
