//go:build !js

package browsertest

import (
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

// ResidentMiB returns the memory of the largest of the browser's processes that has a flag.
func (b *Browser) ResidentMiB(flag string) (largest float64) {
	var all struct{ ProcessInfo []struct{ ID int } }
	b.Call("SystemInfo.getProcessInfo", nil, &all)
	for _, process := range all.ProcessInfo {
		row, _ := exec.CommandContext(b.t.Context(), "ps", "-ww", "-o", "rss=,args=", "-p", strconv.Itoa(process.ID)).Output()
		if strings.Contains(string(row), flag) {
			kib, _ := strconv.ParseFloat(strings.Fields(string(row))[0], 64)
			largest = max(largest, kib/1024)
		}
	}
	if largest == 0 {
		b.t.Fatalf("no process has %s", flag)
	}
	return largest
}

// ReportMemory acts count times, and reports the most that a process held after any act in each fifth of them.
// It neither waits nor asks for a collection, since users do not.
func (b *Browser) ReportMemory(bench *testing.B, flag string, count int, act func()) {
	for fifth := 1; fifth <= 5; fifth++ {
		most := 0.0
		for range count / 5 {
			act()
			most = max(most, b.ResidentMiB(flag))
		}
		bench.ReportMetric(most, "MiB-in-fifth-"+strconv.Itoa(fifth))
	}
	bench.ReportMetric(0, "ns/op")
}
