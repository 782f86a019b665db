// Only allocates and frees, on so many threads.
#include <pthread.h>
#include <stdlib.h>

static void *run(void *result) {
  for (int i = 0; i < 3000000; i++) {
    void *volatile block = malloc(16 + i % 64);
    free(block);
  }
  return result;
}

int main(int argc, char **argv) {
  pthread_t other;
  int has_other = argc > 1 && atoi(argv[1]) > 1;
  if (has_other)
    pthread_create(&other, 0, run, 0);
  run(0);
  return has_other ? pthread_join(other, 0) : 0;
}
