//go:build !js

package debugger_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/symbols"
)

// must keeps the examples short.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

// Stop in a function, read a struct that was passed by value, and step out to the caller.
func Example() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	target := must(launch.Start(ctx, launch.Options{Target: "../examples/potions.wasm"}))
	defer target.Close()
	session := must(target.Debug(ctx, symbols.Options{Fetcher: symbols.LocalFetcher{}}))
	defer session.Close()

	must(session.AddBreakpoint(ctx, debugger.BreakpointSpec{Location: "sell", Condition: "potion.price == 40"}))
	check(session.Start(ctx))
	stop := must(session.Wait(ctx))
	dose := must(stop.Frames[0].Evaluate("potion.dose"))
	fmt.Println(stop.Frames[0].Function, must(dose.Text()))

	check(stop.Step(ctx, debugger.StepOut))
	stop = must(session.Wait(ctx))
	fmt.Println(stop.Reason, stop.Frames[0].Function)
	// Output:
	// sell {unit: 100 'd', amount: 2.5}
	// step main
}

// Trace a function with a logpoint, by reading all events until the program exits.
func ExampleSession_Next() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	target := must(launch.Start(ctx, launch.Options{Target: "../examples/potions.wasm"}))
	defer target.Close()
	session := must(target.Debug(ctx, symbols.Options{Fetcher: symbols.LocalFetcher{}}))
	defer session.Close()

	must(session.AddBreakpoint(ctx, must(debugger.ParseBreakpoint("sell hits 1 log {bottles} of {potion.name}"))))
	check(session.Start(ctx))
	for {
		switch event := must(session.Next(ctx)).(type) {
		case debugger.Logged:
			fmt.Println(event.Text)
		case debugger.Exited:
			fmt.Println("exit status", event.Code)
			return
		}
	}
	// Output:
	// 2 of "Featherfoot"
	// exit status 0
}
