package symbols

import "sort"

// FirstSite is ResolveLine for only the first function that has code from exactly that line of one
// of Sources. It stays quick for a line in a header that has thousands of copies.
func (m *Module) FirstSite(path string, line int) (Site, bool) {
	own := m.codeOf(path, line)
	for i, first := range own {
		span, mapped := m.Span(first.Range)
		body, inBody := m.Wasm.BodyAt(span.Start)
		if !mapped || !inBody {
			continue
		}
		_, last, err := m.Addresses(body.End - 1)
		own = own[i:]
		own = own[:sort.Search(len(own), func(j int) bool { return own[j].Low > last })]
		if sites := m.place(m.copiesOf(own, true)); err == nil && len(sites) > 0 {
			return sites[0], true
		}
		break
	}
	return Site{}, false
}
