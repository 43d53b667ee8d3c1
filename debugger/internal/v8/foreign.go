package v8

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/wasmscope/wasmscope/instrument"
)

// A page keeps its agent and its twins until it is reloaded, so a session may meet those of another session,
// which may or may not still be attached.

const foreignTwinNotice = "a module runs with the checks of another session, so its breakpoints cannot be hit: restart the program"

// ownersPatience is how long the session that injected an agent may take to hear its question.
const ownersPatience = time.Second

// ownAgents returns the numbers of this session's agents as JSON. One that has had no plan yet has 0.
func (t *thread) ownAgents() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	numbers := slices.AppendSeq([]int{}, maps.Keys(t.checks.agents))
	if t.injected.Load() {
		numbers = append(numbers, 0)
	}
	text, _ := json.Marshal(numbers) // Numbers always encode.
	return string(text)
}

// callAgent calls a method of the agent in whose scope the thread is paused. The result is null if that has yet to start.
func (p *pause) callAgent(into any, call string) error {
	expression := p.thread.program.own(instrument.AgentObject + "?." + call + "??null")
	return p.evaluate(p.ctx, "Debugger.evaluateOnCallFrame", map[string]any{"callFrameId": p.entries[0].frame.CallFrameID, "expression": expression}, into)
}

// retireAgent returns once another session has moved the thread on, or its agent has been told to ask no more.
func (p *pause) retireAgent() error {
	select {
	case <-p.ctx.Done():
		return nil
	case <-time.After(ownersPatience):
	}
	var retired bool
	err := p.callAgent(&retired, "retire()")
	if err == nil && !retired {
		<-p.ctx.Done() // It has been heard, and a large module takes a while to rewrite.
	}
	return err
}
