//go:build !js

package prompt_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/prompt"
	"github.com/wasmscope/wasmscope/symbols"
)

// screen collects both streams in the order of their writes.
type screen struct {
	mu sync.Mutex
	strings.Builder
}

func (s *screen) Write(text []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.Builder.Write(text)
}

func (s *screen) WriteString(text string) (int, error) { return s.Write([]byte(text)) }

func (s *screen) text() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.String()
}

// separator is a command whose output parts that of the others.
const separator, separatorOutput = "help kill", "kill\nEnd the program, or leave one that was attached to.\nAlso: k, detach\n  kill\n"

func run(t *testing.T, options prompt.Options, out *screen) error {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	options.Symbols, options.Stdout, options.Stderr = symbols.Options{Fetcher: symbols.LocalFetcher{}}, out, out
	return prompt.Run(ctx, options)
}

// play runs a dialogue. A line that starts with "$ " is a command. Each line after it must be in the command's
// output, in that order, with * for any text; or, if it starts with "! ", must not.
func play(t *testing.T, options prompt.Options, dialogue string) error {
	t.Helper()
	turns := strings.Split(dialogue, "\n$ ")[1:]
	var commands strings.Builder
	for _, turn := range turns {
		command, _, _ := strings.Cut(turn, "\n")
		commands.WriteString(command + "\r\n\r\n" + separator + "\n")
	}
	var out screen
	options.Commands = strings.NewReader("\ufeff" + commands.String())
	err := run(t, options, &out)
	answers := strings.Split(out.text(), separatorOutput)
	if len(answers) != len(turns)+1 {
		t.Fatalf("it ended with %v after\n%s", err, out.text())
	}
	for i, turn := range turns {
		lines, rest := strings.Split(strings.TrimSpace(turn), "\n"), answers[i]
		for _, line := range lines[1:] {
			text, unwanted := strings.CutPrefix(line, "! ")
			pattern := regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(text), `\*`, `.*?`))
			if at := pattern.FindStringIndex(rest); unwanted && pattern.MatchString(answers[i]) || !unwanted && at == nil {
				t.Errorf("command %d, %s: wanted %q, and got\n%s", i+1, lines[0], line, answers[i])
			} else if !unwanted {
				rest = rest[at[1]:]
			}
		}
	}
	return err
}

func target(t *testing.T, recipe, name string) prompt.Options {
	return prompt.Options{Launch: launch.Options{Target: filepath.Join(fixture.Build(t, "testdata", recipe), name)}}
}

func shop(t *testing.T) prompt.Options { return target(t, "$CC -g shop.c -o shop.wasm", "shop.wasm") }

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
}

func fails(t *testing.T, err error) {
	t.Helper()
	if !errors.Is(err, prompt.ErrFailed) {
		t.Errorf("it ended with %v", err)
	}
}

func TestSteppingAndLooking(t *testing.T) {
	succeeds(t, play(t, shop(t), `
$ layout Item
struct Item: 8 B*3 B padding
$ list price
 9 |   int sum
$ list
14 |   total +=
! 13 |
$ list 8,9
8 | int price
! 10 |
$ b 9
Breakpoint 1 is set in price at shop.c:9
$ r
Breakpoint 1 in price at shop.c:9
>  9 |   int sum = item.cents * count;
item = {code: 75 'K', cents: 250}
$ p/x item.cents
item.cents = 0xfa
$ p sum
sum = <not initialised yet>
$ p squares
[90] 8100, 8281
… 50 more; a range such as [100..150]
$ p owner
"Zoë\x1b[31m"
$ layout item
0  4b*code
3 B padding
4*fa 00 00 00  cents
$ whatis &item
type = Item *
$ x/2xw &item.cents
:  0x000000fa  0x
$ x/3dw squares + 2
4*9*16
$ x
25*36*49
$ x/s owner
"Zoë\x1b[31m"
$ disassemble
price in shop.wasm
shop.c:9  int sum
=> 0x*local.get
i32.mul
$ bt full 2
#0  price
count = 1
#1  sell*shop.c:14
item = 0x
5 more frames
$ up 2
#2  main
> 22 |
$ info locals
item = {code: 75 'K', cents: 250}
$ down
#1  sell
$ p *item
cents: 250
$ frame 0
$ display sum
1: sum = <not initialised yet>
$ set var count = 2
count = 2  // int
$ n
> 10 |
1: sum = 500
! #0
$ frame 1
$ finish
sold 1
#0  main
! sum
$ until 14
#0  sell*shop.c:14
count = 2
$ s
Breakpoint 1 in price
$ si
=> 0x
$ d 1
$ print price(item, 4)
price(item, 4) = 1000
$ call sell(&item, 0)
sold 0
$ c
total 1750
The program exited with status 0.`))
}

func TestBreakpoints(t *testing.T) {
	succeeds(t, play(t, shop(t), `
$ break price if count == 1
$ break price if count == 3
Breakpoint 2
$ break sell log selling {count}
$ start
Breakpoint 4 in main at shop.c:19
$ c
shop.c:14: selling 1
Breakpoint 1 in price
$ c
shop.c:14: selling 3
Breakpoint 2 in price
$ info breakpoints
1*on*1*price if count == 1*shop.c:9
3*on*3*sell log selling {count}
! main
$ clear shop.c:14
Deleted 3
$ disable 1-2
$ enable 1
$ condition 1
$ ignore 1 1
$ run
Breakpoint 1 in price
count = 2
$ watch total
Watchpoint 5 on total: 4 bytes
! Restart
$ c
Watchpoint 5 (total changed from 250 to 750) in sell at shop.c:14
$ kill
$ delete 1
$ run
Watchpoint 5 (total changed from 0 to 250)`))
}

func TestMistakesLoseNothing(t *testing.T) {
	fails(t, play(t, shop(t), `
$ next
start it with run
$ break prise
did you mean price?
$ break price
Breakpoint 1
$ run < input.txt
--stdin FILE
$ run abort
Breakpoint 1 in price
$ contnue
did you mean continue?
$ pritn count
did you mean print?
$ di
could be disable or display or disassemble
$ info locls
did you mean info locals?
$ next two
usage: next [COUNT]
$ delete 1 7
there is no breakpoint 7
! Deleted
$ print nobody
no variable named nobody
$ display count = 5
! 1:
$ watch 1 + 2
cannot watch
$ x/2q 16
usage: x
$ x/4xw 0xfffffff0
! 0x00
$ frame 99
there is no frame 99
$ print count
count = 1
$ delete
Deleted 1
! Deleted 2
$ continue
total 1500
Trap (abort() was called) in main at shop.c:24
#0  abort
$ print argc
argc = 2`))
}

func TestAProgramThatDoesNotStopIsPaused(t *testing.T) {
	options := shop(t)
	options.Timeout = 3 * time.Second
	fails(t, play(t, options, `
$ run spin
did not stop within 3s
$ bt
main*shop.c:25`))
}

func TestAStepFromAThrowLeavesTheLibrary(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"raise.cpp": "int main() {\n  try {\n    throw 7;\n  } catch (int code) {\n    return code - 7;\n  }\n}\n"},
		"em++ -g -fwasm-exceptions raise.cpp -o raise.js")
	succeeds(t, play(t, prompt.Options{Launch: launch.Options{Target: filepath.Join(dir, "raise.js")}}, `
$ catch throw
$ run
in main at raise.cpp:3
$ next
! __cxa
$ bt 1
#0  main`))
}

func TestThreadsUnderNode(t *testing.T) {
	succeeds(t, play(t, target(t, "emcc -g -pthread -sPTHREAD_POOL_SIZE=1 -sEXIT_RUNTIME crew.c -o crew.js", "crew.js"), `
$ break crew.c:7
$ break crew.c:15
$ run
Breakpoint 2 in main
$ next
Breakpoint 1 in work at crew.c:7 [worker
$ info threads
*work (*crew.c:7)
$ next
> 8 |
$ thread apply all print id
id = 7
$ up
invokeEntryPoint
$ print [1 + 1]
= [2]
$ continue
Thread 1, main
> 16 |
$ continue
exited with status 0`))
}

func TestAPageThatGoesIdleAndIsReloaded(t *testing.T) {
	options := target(t, "emcc -g shop.c -o shop.html", "shop.html")
	interrupts := make(chan os.Signal, 1)
	commands, typed := io.Pipe()
	options.Interrupts, options.Commands = interrupts, commands
	s := converse(t, options, typed)
	s.ask("break shop.c:14 if count == 3\nrun", "count = 3")
	s.ask("continue", "sold 3")
	interrupts <- os.Interrupt
	s.ask("", "The program is idle|Paused")
	s.ask("watch total", "total changed from 0 to 250|Watchpoint 2 on total")
	s.ask("delete 2\nrestart", `(?s)Deleted 2.*count = 3`)
}

// A conversation sends commands one by one, as a program that drives the prompt does.
type conversation struct {
	t     *testing.T
	typed io.Writer
	out   screen
	seen  int
	ended chan struct{}
}

func converse(t *testing.T, options prompt.Options, typed io.WriteCloser) *conversation {
	c := &conversation{t: t, typed: typed, ended: make(chan struct{})}
	go func() {
		defer close(c.ended)
		_ = run(t, options, &c.out) // The answers tell what went wrong.
	}()
	t.Cleanup(func() {
		_ = typed.Close()
		<-c.ended
	})
	return c
}

func (c *conversation) ask(commands, pattern string) {
	c.t.Helper()
	_, _ = io.WriteString(c.typed, commands+"\n")
	for wanted, poll := regexp.MustCompile(pattern), time.Tick(5*time.Millisecond); ; {
		if at := wanted.FindStringIndex(c.out.text()[c.seen:]); at != nil {
			c.seen += at[1]
			return
		}
		select {
		case <-poll:
		case <-c.ended:
			c.t.Fatalf("no %s after %q in\n%s", pattern, commands, c.out.text())
		}
	}
}

func TestABreakpointFollowsItsStatementIntoANewBuild(t *testing.T) {
	dir, source := t.TempDir(), string(fixture.Read(t, "testdata/shop.c"))
	build := func(source string) {
		if err := errors.Join(os.WriteFile(filepath.Join(dir, "shop.c"), []byte(source), 0o600),
			fixture.Shell(dir, "$CC -g shop.c -o shop.wasm", io.Discard)); err != nil {
			t.Fatal(err)
		}
	}
	build(source)
	commands, typed := io.Pipe()
	s := converse(t, prompt.Options{Launch: launch.Options{Target: filepath.Join(dir, "shop.wasm")}, Commands: commands}, typed)
	s.ask("break shop.c:15\nrun", `> 15 \|   printf`)
	build("int added(void) {\n  return 1;\n}\n" + source)
	s.ask("run", `(?s)followed its statement from line 15.*> 18 \|   printf`)
	// This run was not told of a watchpoint, and a local's needs a stop in its function.
	s.ask("next\nwatch count", `(?s)Restart it.*Breakpoint \d+ in sell.*> 18 `)
	s.ask("continue", `Breakpoint 3 in sell at shop.c:19`)
}

func TestRust(t *testing.T) {
	options := target(t, "rustc -g --target wasm32-unknown-unknown --crate-type cdylib till.rs -o till.wasm", "till.wasm")
	options.Launch.Invoke = "count"
	succeeds(t, play(t, options, `
$ break till.rs:12
$ run
$ step
#0  till::add
coins = [0, 1, 2
$ print coins
[20] 20, 21
$ x/2dw coins
0*1
$ x/2c till.name
104 'h'
$ print/r *coins
len: 30
$ layout till
cents
$ finish
add() returned 31
$ continue
returned 37`))
}
