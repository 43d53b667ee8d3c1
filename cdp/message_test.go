package cdp

import (
	"bytes"
	"encoding/json"
	"testing"
)

const conditionScript = `{"method":"Debugger.scriptParsed","params":{"scriptId":"77","url":"","startLine":0,"startColumn":0,` +
	`"endLine":0,"endColumn":140,"executionContextId":2,"hash":"9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",` +
	`"executionContextAuxData":{"isDefault":true,"type":"default","frameId":"4A1B"},"sourceMapURL":"","length":140,` +
	`"stackTrace":{"callFrames":[{"functionName":"$visit","scriptId":"5","url":"http://127.0.0.1/a.wasm","lineNumber":0}]},` +
	`"scriptLanguage":"JavaScript"},"sessionId":"C0FFEE"}`

// FuzzSplitMessage checks the member scanner against encoding/json.
func FuzzSplitMessage(f *testing.F) {
	for _, seed := range []string{
		conditionScript, `{"id":3,"result":{}}`, `{ "id" : 4 , "error" : { "message" : "a \"}\" b\\" } }`,
		`{"params":{"a":[1,{"b":"\\\""}],"c":":,"},"method":"X.y"}`, `{"id":1`, `{"":"`, `[]`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		got, err := splitMessage(text)
		var want map[string]json.RawMessage
		if json.Unmarshal(text, &want) != nil || len(want) == 0 || bytes.Contains(text, []byte(`\u`)) {
			return // Chrome never escapes a key.
		}
		if err != nil {
			t.Fatalf("refused: %v", err)
		}
		for name, value := range map[string][]byte{"params": got.Params, "result": got.result, "error": got.failure} {
			if !bytes.Equal(value, want[name]) {
				t.Errorf("%s is %s, want %s", name, value, want[name])
			}
		}
	})
}

func BenchmarkDropConditionScript(b *testing.B) {
	text := []byte(conditionScript)
	for b.Loop() {
		if m, err := splitMessage(text); err != nil || string(m.Param("url")) != `""` {
			b.Fatal(err)
		}
	}
}
