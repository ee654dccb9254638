// Prints the nanoseconds of each cell, ours then the peer's. Imports and a main come with it.
package main

import (
	"fmt"
	"math"
	"math/bits"
	"time"
)

const batches, calls = 400, 512

// A loop makes the calls, on elements whose index is masked with spread.
type loop func(spread int)

func batch(run loop, spread int) float64 {
	start := time.Now()
	run(spread)
	return float64(time.Since(start).Nanoseconds()) / calls
}

func cells(ours, theirs loop) {
	for _, spread := range []int{0, 3} {
		a, b := 1e9, 1e9
		for round := 0; round < batches; round++ {
			a, b = math.Min(a, batch(ours, spread)), math.Min(b, batch(theirs, spread))
		}
		fmt.Print(a, " ", b, " ")
	}
}

// What Fiat's Go does in place of 128-bit integers, and its conditional move. All are inlined.

type u128 struct{ low, high uint64 }

func mul128(a, b uint64) u128 {
	high, low := bits.Mul64(a, b)
	return u128{low, high}
}

func add128(a, b u128) u128 {
	low, carry := bits.Add64(a.low, b.low, 0)
	high, _ := bits.Add64(a.high, b.high, carry)
	return u128{low, high}
}

func shr128(a u128, k uint) u128 {
	return u128{a.low>>k | a.high<<(64-k), a.high >> k}
}

func cmovznz(bit, zero, one uint64) uint64 {
	mask := bit * 0xffffffffffffffff
	return mask&one | ^mask&zero
}
