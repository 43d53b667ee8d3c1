package compact

import "github.com/wasmscope/wasmscope/objfile"

// retiredLinkSection replaces the name of a link that cannot be removed. The two are as long.
const retiredLinkSection = "obsolete_debug_link"

// Link returns the module with a section that says where its debug file is. All code stays at
// its offset in the file, so stack traces and source maps stay right.
func Link(w *objfile.Wasm, url string) objfile.Output {
	out := objfile.NewOutput()
	code, _ := w.Section(objfile.SectionCode)
	for _, s := range w.Sections {
		if s.Name != debugLinkSection {
			out.Copy(w, s)
		} else if s.Start < code.Start {
			header, _ := w.Data.Sub(int64(s.Start), int64(s.Payload-s.Start)-int64(len(s.Name)))
			out = append(out, header, objfile.FromBytes([]byte(retiredLinkSection)), s.Data)
		}
	}
	out.AddVector(debugLinkSection, []byte(url))
	return out
}
