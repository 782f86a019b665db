/* Replaces the C allocator with a bump allocator that makes a call while holding a non-recursive lock. */
#include <pthread.h>
#include <stdint.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))

static char arena[256 << 20];
static size_t used;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

NOINLINE void *carve(size_t align, size_t size) {
  uintptr_t base = (uintptr_t)arena;
  size_t start = (base + used + sizeof size + align - 1) / align * align - base;
  if (start > sizeof arena || size > sizeof arena - start)
    return NULL;
  memcpy(arena + start - sizeof size, &size, sizeof size);
  used = start + size;
  return arena + start;
}

void *aligned_alloc(size_t align, size_t size) {
  pthread_mutex_lock(&lock);
  void *block = carve(align < 16 ? 16 : align, size);
  pthread_mutex_unlock(&lock);
  return block;
}

NOINLINE void *malloc(size_t size) { return aligned_alloc(16, size); }
void *calloc(size_t count, size_t size) {
  return aligned_alloc(16, count * size);
}
void free(void *block) { (void)block; }

void *realloc(void *old, size_t size) {
  void *block = malloc(size);
  if (old && block) {
    size_t old_size = ((size_t *)old)[-1];
    memcpy(block, old, old_size < size ? old_size : size);
  }
  return block;
}
