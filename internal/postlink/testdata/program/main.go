// This program leans on what postlink changes: jumps, resuming in mid-function, and finding functions by address.
package main

import (
	"fmt"
	"runtime"
)

// descend makes the stack move, and the collector and Callers walk it.
func descend(depth int, results chan<- string) int {
	if depth > 0 {
		kept := new(depth)
		return descend(depth-1, results) + *kept
	}
	runtime.GC()
	pc, _, line, _ := runtime.Caller(1)
	results <- fmt.Sprint(runtime.FuncForPC(pc).Name(), ":", line)
	return 0
}

func collatz(n int) (steps int) {
	for ; n != 1; steps++ {
		switch {
		case n%2 == 0:
			n /= 2
		default:
			n = 3*n + 1
			runtime.Gosched()
		}
	}
	return steps
}

func main() {
	defer func() { fmt.Println(recover()) }()
	results := make(chan string)
	go func() { results <- fmt.Sprint(descend(500, results)) }()
	fmt.Println(<-results, <-results)
	fmt.Println([]int{1, 2}[collatz(27)])
}
