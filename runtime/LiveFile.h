// The file behind the arena, through which counts outlive a process that is
// killed. All but grow need the keeper's exclusion.

#ifndef FOOTFALL_RUNTIME_LIVEFILE_H
#define FOOTFALL_RUNTIME_LIVEFILE_H

#include "Buffer.h"
#include "Strings.h"

namespace footfall::rt {

/// Takes a whole chunk, with its header.
struct ChunkSink {
  virtual void putChunk(Slice Chunk) = 0;

protected:
  ~ChunkSink() = default;
};

} // namespace footfall::rt

namespace footfall::rt::live {

/// Copies the arena to a new file, and maps that in its place. On failure the
/// arena stays in ordinary memory.
void create();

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

/// Moves on to the next save number, which frees the present one's name.
void advanceNumber();

/// In a forked child: the file is the parent's.
void forget();

} // namespace footfall::rt::live

#endif
