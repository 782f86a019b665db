// Writes a CPU profile with labels and inlined calls, and a heap profile.
package main

import (
	"context"
	"os"
	"runtime"
	"runtime/pprof"
)

var sink uint64
var kept [][]byte

func mix(x uint64) uint64 { return x*6364136223846793005 + x>>7 }

//go:noinline
func descend(depth int) {
	if depth > 0 {
		descend(depth - 1)
	}
	for i := 0; i < 8000000; i++ {
		sink = mix(sink + 1)
	}
}

//go:noinline
func allocate() {
	for i := 0; i < 100; i++ {
		kept = append(kept, make([]byte, 4096))
	}
}

func main() {
	runtime.MemProfileRate = 1
	cpu, _ := os.Create("cpu.pprof")
	pprof.StartCPUProfile(cpu)
	for _, tenant := range []string{"north", "south"} {
		pprof.Do(context.Background(), pprof.Labels("tenant", tenant),
			func(context.Context) { descend(6) })
	}
	pprof.StopCPUProfile()
	allocate()
	runtime.GC()
	heap, _ := os.Create("heap.pprof")
	pprof.WriteHeapProfile(heap)
}
