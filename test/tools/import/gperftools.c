// gperftools' own files get their names from the programs that they list.
//
// RUN: %scratch
// RUN: gcc -O1 -g -fno-omit-frame-pointer %s -Wl,--no-as-needed -lprofiler -o timed
// RUN: env CPUPROFILE=cpu.prof ./timed 2> log
// RUN: footfall report --json cpu.prof | %python -c 'import json, re, sys; \
// RUN:   all = json.load(sys.stdin); f = {each["name"]: each for each in all["functions"]}; \
// RUN:   count = int(re.search("bytes = (\\d+)", open("log").read())[1]); \
// RUN:   assert all["totals"]["time_ns"] == count * 10**7 > 0, all["totals"]; \
// RUN:   assert f["main"]["total_ns"] >= f["spin"]["self_ns"] > 0.8 * count * 10**7, f'
//
// RUN: gcc -O1 -g -fno-omit-frame-pointer %s -Wl,--no-as-needed -ltcmalloc -o held
// RUN: env HEAPPROFILE=heap ./held && gzip -k heap.0001.heap && sed 's/$/\r/' heap.0001.heap > crlf
// RUN: footfall merge -o all.footfall heap.0001.heap
// RUN: for file in heap.0001.heap heap.0001.heap.gz crlf all.footfall; do \
// RUN:   footfall report --json $file | %python -c 'import json, sys; \
// RUN:   (f,) = (each["metrics"] for each in json.load(sys.stdin)["functions"] if each["name"] == "hold"); \
// RUN:   found = [f[name]["total"] for name in ("inuse_objects", "inuse_space", "alloc_objects", "alloc_space")]; \
// RUN:   assert found == [5, 5000, 10, 10000], f' || exit 1; done
//
// A merged file keeps the names.
// RUN: rm held && footfall report all.footfall | grep ' hold'
// RUN: footfall report heap.0001.heap | grep 'held+0x'
//
// RUN: head -c 60 cpu.prof > cut && %refuses footfall report cut | grep 'cut short'
// RUN: printf 'heap profile: 0: 0 [0: 0] @ heap/1048576\n\n# runtime.MemStats\n' > go.txt
// RUN: %refuses footfall report go.txt | grep "Go's text form"
// RUN: sed '2s/:/x:/' heap.0001.heap > bad && %refuses footfall report bad | grep 'line 2: '

#include <stdlib.h>

void *volatile blocks[10];

__attribute__((noinline)) void spin(void) {
  for (long left = 600000000; left; left--)
    __asm__ volatile("");
}

__attribute__((noinline)) void hold(void) {
  for (int i = 0; i < 10; i++)
    blocks[i] = malloc(1000);
  for (int i = 0; i < 5; i++)
    free(blocks[i]);
}

int main(void) {
  hold();
  spin();
}
