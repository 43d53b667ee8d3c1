//go:build !js

package dap

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/wasmscope/wasmscope/internal/fixture"
)

func TestVSCodeAndTheManualKnowEachMemberOfAConfiguration(t *testing.T) {
	var manifest struct {
		Contributes struct {
			Debuggers []struct {
				ConfigurationAttributes map[string]struct{ Properties map[string]any }
			}
		}
	}
	if err := json.Unmarshal(fixture.Read(t, "vscode/manifest.json"), &manifest); err != nil {
		t.Fatal(err)
	}
	offered := map[string]any{}
	for _, request := range manifest.Contributes.Debuggers[0].ConfigurationAttributes {
		maps.Copy(offered, request.Properties)
	}
	manual := string(fixture.Read(t, "../docs/editors.md"))
	var members []string
	for field := range reflect.TypeFor[config]().Fields() {
		name := field.Tag.Get("json")
		if name == "noDebug" { // Editors set it themselves.
			continue
		}
		if members = append(members, name); !strings.Contains(manual, "`"+name+"`") {
			t.Errorf("the manual lacks %s", name)
		}
	}
	slices.Sort(members)
	if diff := cmp.Diff(members, slices.Sorted(maps.Keys(offered))); diff != "" {
		t.Error(diff)
	}
}
