// Each rank has more work than the one before, so the others wait for the last.

#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

__attribute__((noinline)) static int step(int rank) {
  usleep(10000);
  return rank;
}

int main(int count, char **words) {
  int rank = 0, mine = 0, sum = 0;
  MPI_Init(&count, &words);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Barrier(MPI_COMM_WORLD);
  for (int i = 0; i < 1 + 10 * rank; i++)
    mine += step(rank);
  MPI_Allreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0)
    printf("%d\n", sum);
  return MPI_Finalize();
}
