// The file behind the arena, through which counts outlive a process that is
// killed together with its keeper. All of it is for jobs, or for the start.

#ifndef FOOTFALL_RUNTIME_OUTPUT_LIVEFILE_H
#define FOOTFALL_RUNTIME_OUTPUT_LIVEFILE_H

#include "system/Buffer.h"
#include "system/Strings.h"

namespace footfall::rt {

/// Takes a whole chunk, with its header.
struct ChunkSink {
  virtual void putChunk(Slice Chunk) = 0;

protected:
  ~ChunkSink() = default;
};

} // namespace footfall::rt

namespace footfall::rt::live {

struct State {
  /// Whether the arena still grows by growing the file.
  bool IsAttached;
  /// Offsets in the file: its end, that of the arena's last part, and that of
  /// the blocks that are set aside.
  uint64_t End, ArenaEnd, SetAside;
  FileId Identity;
  Path Name;
};

/// Copies the first \p Bytes of the arena to a new file, and maps that in its
/// place. On failure the arena stays in ordinary memory.
///
/// The file is then open twice. The process's description has the lock that
/// says it runs, which lasts for as long as its mapping does.
void create(uint64_t Bytes);

/// The keeper's description, or a negative number.
long descriptor();
long takeProcessDescriptor();

/// In the process, which keeps no descriptor.
void letGo(bool HasKeeper);
/// In the process, when its keeper has died.
void takeOver();

/// In a new keeper. The second lasts until it closes any descriptor of the
/// file.
void mapAsKeeper();
void markAsKept();

/// Whether the process is known to have it mapped no more.
bool isAbandoned();

/// Makes the arena usable up to \p Needed bytes.
bool grow(uint64_t Needed);

/// Grows the file before any thread has to wait for that.
void growAhead();

/// Adds a whole chunk. It fails while the counts still have room to grow.
bool appendEvents(Slice Chunk);

/// Gives each of the set's chunks in turn. Returns zero, or the negated error
/// number.
long readEvents(Buffer &Memory, ChunkSink &Out);

void dropEvents();

/// Its name; null if there is none, or if someone has moved or removed it.
const Path *currentName();

/// Whether there was one, and it has been removed.
bool isRemoved();

/// Moves on to the next save number, which frees the present one's name.
void advanceNumber();

/// After the last set.
void close();

/// In a forked child, or its keeper: the file is the parent's.
void forget();

} // namespace footfall::rt::live

#endif
