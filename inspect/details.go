package inspect

// Details is what one line has no room for.
type Details struct {
	// Text is the value with its strings in full.
	Text string
	// Expression gives the same value in the selected frame. It is empty if none is known.
	Expression string
}

func (n *node) readDetails() *Details {
	text, err := n.shown.Value.WholeText()
	if err != nil {
		text = "<" + err.Error() + ">"
	}
	return &Details{Text: text, Expression: n.lineage().Expression()}
}

func (n *node) lineage() *Lineage {
	if n == nil {
		return nil
	}
	if n.origin == nil {
		n.origin = &Lineage{Item: n.item, Parent: n.parent.lineage()}
	}
	return n.origin
}
