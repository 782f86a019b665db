// Which binary the process has at an address, and had there when a sample was
// taken. Only the keeper uses it.

#ifndef FOOTFALL_RUNTIME_ADDRESSES_MAPPINGS_H
#define FOOTFALL_RUNTIME_ADDRESSES_MAPPINGS_H

#include "addresses/UnwindTables.h"
#include "arena/Arena.h"

#include "footfall/format/Addresses.h"

namespace footfall::rt::mappings {

struct Binary : image::Binary {
  uint64_t Inode;
  /// Its last Routine, and its last one when their names were looked for.
  Ref NewestRoutine, NamedUpTo;
};

struct Loaded {
  Range Place;
  /// Null for generated code.
  Binary *File;
  uint64_t Bias;
  UnwindIndex Index;
  /// Of its first bytes, and the round in which they were last compared.
  uint64_t Identity, Round;
  /// It was found in this round, and so may be newer than any change noted.
  bool IsNew;

  bool hasProbes() const;
};

/// In a new keeper.
void reset();

/// Before the first sample. What is loaded by then has been there all along.
void noteFirstMappings();

/// What has been loaded is checked again, once in each round. With
/// \p MayBeBehind, some changes may never have been noted, so nothing that is
/// new in this round can be trusted to have been there before it.
void beginRound(bool MayBeBehind);

/// Code was mapped there at that time.
void noteChange(Range Place, uint64_t TimeNs);

/// Null if there is no code there, or if that cannot be told. It lasts until
/// the next call.
const Loaded *find(uint64_t Address);

/// Whether it has not been unloaded, as of now.
bool isStillThere(const Loaded &Code);

/// Whether other code may have been there at that time.
bool hasChangedSince(uint64_t Address, uint64_t TimeNs);

/// Every one that has been found, whether or not it is still loaded. Null past
/// the last.
Binary *binaryAt(uint32_t Number);

} // namespace footfall::rt::mappings

#endif
