//go:build !js

package script

import (
	"fmt"
	"strings"
)

// Reference describes all that a script can use, in Markdown that reads well in a terminal.
func Reference() string {
	var text strings.Builder
	for _, c := range api() {
		fmt.Fprintf(&text, "### %s\n\n%s\n\n", c.name, c.doc)
		for _, m := range c.members {
			fmt.Fprintf(&text, "- `%s`: %s\n", m.signature, m.doc)
		}
		text.WriteString("\n")
	}
	return strings.TrimSuffix(text.String(), "\n")
}
