//go:build !js

package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress draws a bar on a terminal, once the work has lasted long enough to wonder about.
type progress struct {
	label string
	start time.Time
	bar   *progressbar.ProgressBar
}

func newProgress(label string) *progress { return &progress{label: label, start: time.Now()} }

func (p *progress) set(done, total int) {
	const patience = 300 * time.Millisecond
	if p.bar == nil && time.Since(p.start) > patience && term.IsTerminal(int(os.Stderr.Fd())) {
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(p.label),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetPredictTime(false), progressbar.OptionClearOnFinish())
	}
	if p.bar != nil {
		_ = p.bar.Set(done)
	}
}

// clear removes the bar.
func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Finish()
	}
}
