//go:build !js

package instrument_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/wasmscope/wasmscope/instrument"
	"github.com/wasmscope/wasmscope/internal/fixture"
)

// sqliteShell builds SQLite with a main that runs its argument.
func sqliteShell(b *testing.B, level string) string {
	return filepath.Join(fixture.Build(b, "testdata/sql", fmt.Sprintf(
		`$CC -g %s -DSQLITE_THREADSAFE=0 -DSQLITE_OMIT_LOAD_EXTENSION -D_WASI_EMULATED_MMAN -D_WASI_EMULATED_GETPID -I %[2]q %[2]q/sqlite3.c main.c \
			-lwasi-emulated-mman -lwasi-emulated-getpid -Wl,-z,stack-size=1048576 -o sql.wasm`, level, fixture.Corpus(b, "src"))), "sql.wasm")
}

func sqliteWork(rows int) []string {
	return []string{fmt.Sprintf(`PRAGMA temp_store = MEMORY; CREATE TABLE t(id INTEGER PRIMARY KEY, kind INTEGER, label TEXT);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
		INSERT INTO t SELECT i, i * 7919 %% 101, printf('row %%d', i * 104729 %% 1000003) FROM n;
		CREATE INDEX by_label ON t(label);
		SELECT kind, count(*), max(label) FROM t GROUP BY kind ORDER BY 3 LIMIT 3;`, rows)}
}

func luaWork(rounds int) []string {
	return []string{"-e", fmt.Sprintf(`
		local function tree(depth) return depth == 0 and {} or {tree(depth - 1), tree(depth - 1)} end
		local function size(node) return node[1] and 1 + size(node[1]) + size(node[2]) or 1 end
		local total, words = 0, {}
		for round = 1, %d do
			total = total + size(tree(8))
			for i = 1, 200 do words[i] = string.format("%%x-%%s", i * 7919 %% round, ("ab"):rep(i %% 9)) end
			table.sort(words)
			total = total + #table.concat(words):gsub("b", "cc") + (pcall(error, round) and 1 or 0)
		end
		print(total)`, rounds)}
}

// sanitizerCost returns how many times as long a program runs when Emscripten builds it with AddressSanitizer.
func sanitizerCost(b *testing.B, build string, args []string) float64 {
	dir := fixture.Build(b, "testdata/sql", fmt.Sprintf(`cd %q
		for name in plain sanitized; do
			emcc-121 -w -g2 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -sINVOKE_RUN=0 -sMODULARIZE -sEXPORTED_RUNTIME_METHODS=callMain \
				$([ $name = plain ] || echo -fsanitize=address) %s -o "$OLDPWD/$name.js"
		done`, fixture.Corpus(b, "src"), build))
	var seconds [2]float64
	for i, name := range []string{"plain.js", "sanitized.js"} {
		output, err := exec.Command("node", append([]string{"testdata/time.cjs", filepath.Join(dir, name)}, args...)...).Output()
		check(b, err)
		seconds[i], err = strconv.ParseFloat(string(output), 64)
		check(b, err)
	}
	return seconds[1] / seconds[0]
}

// BenchmarkAddressSanitizer is the peer of BenchmarkChecks. It needs a rebuild, which takes minutes the first time.
// At -O0 it gives SQLite's interpreter more locals than V8 allows.
func BenchmarkAddressSanitizer(b *testing.B) {
	const sqlite, lua = ` -DSQLITE_THREADSAFE=0 -I. sqlite3.c "$OLDPWD/main.c"`, " $(ls lua/src/*.c | grep -v luac.c)"
	b.Run("sqlite-O2", func(b *testing.B) { b.ReportMetric(sanitizerCost(b, "-O2"+sqlite, sqliteWork(sqliteRows)), "asan-x") })
	// It captures a stack for each allocation, so Lua's whole work would take minutes.
	b.Run("lua-O2", func(b *testing.B) { b.ReportMetric(sanitizerCost(b, "-O2"+lua, luaWork(luaRounds/10)), "asan-x") })
}

// The benchmarks' work takes most of a second without checks.
const (
	sqliteRows = 250_000
	luaRounds  = 1500
)

// idleWatches are on bytes that no program writes.
func idleWatches(count int) (watches []instrument.Watch) {
	for i := range count {
		watches = append(watches, instrument.Watch{ID: i + 1, Twin: 1, Start: uint64(16 + 8*i), Size: 4})
	}
	return watches
}

// BenchmarkChecks reports processor time and linear memory as multiples of the same program's under a debugger.
// The goals are 1.5 for a watch, and 3 for memory checks.
func BenchmarkChecks(b *testing.B) {
	for _, program := range []struct {
		name, module string
		args         []string
	}{
		{"sqlite-O0", sqliteShell(b, "-O0"), sqliteWork(sqliteRows)}, {"sqlite-O2", sqliteShell(b, "-O2"), sqliteWork(sqliteRows)},
		{"lua-O0", fixture.Corpus(b, "lua-O0.wasm"), luaWork(luaRounds)}, {"lua-O2", fixture.Corpus(b, "lua-O2.wasm"), luaWork(luaRounds)},
	} {
		b.Run(program.name, func(b *testing.B) {
			plain := job{module: program.module, args: program.args}
			watched, checked := plain, plain
			watched.checks.Watch, watched.watches, checked.checks.Memory = true, idleWatches(1), true
			var seconds, memory [3]float64
			for b.Loop() {
				for i, j := range []job{plain, watched, checked} {
					result := j.run(b)
					seconds[i], memory[i] = seconds[i]+result.seconds, result.memory
				}
			}
			b.ReportMetric(seconds[0]/float64(b.N), "plain-s")
			b.ReportMetric(seconds[1]/seconds[0], "watch-x")
			b.ReportMetric(seconds[2]/seconds[0], "memory-checks-x")
			b.ReportMetric(memory[0]/(1<<20), "plain-MiB")
			b.ReportMetric(memory[2]/(1<<20), "checked-MiB")
		})
	}
}

func BenchmarkRewriteBig(b *testing.B) {
	module := fixture.Wasm(b, fixture.Corpus(b, "big.wasm"))
	for name, checks := range map[string]instrument.Checks{"watch": {Watch: true}, "memory": {Memory: true}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				twin, err := instrument.Rewrite(b.Context(), module, instrument.Options{Checks: checks})
				check(b, err)
				b.ReportMetric(float64(twin.Module.Size())/1e6, "MB")
			}
		})
	}
}
