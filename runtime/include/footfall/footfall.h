/* Controls what Footfall records, from inside the profiled program.
 *
 * Every function keeps errno, and may be called from any thread, a signal
 * handler or a debugger. Those that control recording act on all threads. In a
 * program that is built without Footfall, calls through this header do nothing
 * and give 0. */

#ifndef FOOTFALL_H
#define FOOTFALL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Calls are followed while recording is off, so a start deep in the stack
 * credits the right callers. Both return 1. */
__attribute__((weak)) int footfall_start_recording(void);
__attribute__((weak)) int footfall_stop_recording(void);

/* Returns 0 or 1. */
__attribute__((weak)) int footfall_is_recording(void);

/* Drops what was recorded so far. Returns 1. */
__attribute__((weak)) int footfall_clear(void);

/* Writes what was recorded and clears it, so saved sets never overlap. An empty
 * set is not written. Returns 1, or 0 on failure, when nothing is cleared. */
__attribute__((weak)) int footfall_save(void);

/* The same, with a pattern as for the output option. */
__attribute__((weak)) int footfall_save_to(const char *Pattern);

/* Attaches text to the next saved set. Returns its length, or 0 for null. */
__attribute__((weak)) int footfall_annotate(const char *Text);

/* Adds to a metric of the program's own, in the caller's context. The name is
 * copied. Returns 1, or 0 if it is null or empty, or the amount is lost. */
__attribute__((weak)) int footfall_count(const char *Name, uint64_t Amount);

/* With the heap being recorded, a pool can report its own blocks. Both return
 * 1, or 0 if the heap is not being recorded. */
__attribute__((weak)) int footfall_allocated(const void *Block, size_t Size);
__attribute__((weak)) int footfall_freed(const void *Block);

#ifdef __cplusplus
}
#endif

#ifndef FOOTFALL_BUILDING_RUNTIME
/* NOLINTBEGIN(readability-identifier-naming) */
#define footfall_start_recording()                                             \
  (footfall_start_recording ? footfall_start_recording() : 0)
#define footfall_stop_recording()                                              \
  (footfall_stop_recording ? footfall_stop_recording() : 0)
#define footfall_is_recording()                                                \
  (footfall_is_recording ? footfall_is_recording() : 0)
#define footfall_clear() (footfall_clear ? footfall_clear() : 0)
#define footfall_save() (footfall_save ? footfall_save() : 0)
#define footfall_save_to(Pattern)                                              \
  (footfall_save_to ? footfall_save_to(Pattern) : 0)
#define footfall_annotate(Text)                                                \
  (footfall_annotate ? footfall_annotate(Text) : 0)
#define footfall_count(Name, Amount)                                           \
  (footfall_count ? footfall_count(Name, Amount) : 0)
#define footfall_allocated(Block, Size)                                        \
  (footfall_allocated ? footfall_allocated(Block, Size) : 0)
#define footfall_freed(Block) (footfall_freed ? footfall_freed(Block) : 0)
/* NOLINTEND(readability-identifier-naming) */
#endif

#endif
