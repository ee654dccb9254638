// Uses a field that `go generate` makes. limbsmith must be on the PATH.
//
//	go generate main.go && go run .
package main

import (
	"fmt"

	"m61"
)

//go:generate limbsmith build "2^61 - 1" --name m61 --emit go,x86-64 --evals 0 -o generated

// Modulo 2^61 - 1, the square of 2^32 is 8.
func main() {
	var x m61.Element
	x.Square(x.FromU64(1 << 32))
	fmt.Println(x.ToBytes())
}
