// Runs its argument as a shell command.

#include <stdlib.h>

int main(int argc, char **argv) { return argc != 2 || system(argv[1]) != 0; }
