package page

import (
	"fmt"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// task is slow work that the toolbar shows.
type task struct {
	label         string
	loaded, total int64 // in bytes; the total is 0 if unknown
}

// tasks are those under way, the newest last.
type tasks []*task

// begin shows a task until done is called.
func (w *workspace) begin(label string) (done func()) {
	t := &task{label: label}
	w.page.change(func() { w.loading = append(w.loading, t) })
	return func() { w.page.change(func() { w.loading.remove(t) }) }
}

// track shows a download from its first report of progress on, so quick ones never show.
func (w *workspace) track(name string) (progress func(loaded, total int64), done func()) {
	t, finished := &task{label: "Loading " + name}, false
	progress = func(loaded, total int64) {
		w.page.change(func() {
			if t.loaded, t.total = loaded, total; !finished && !slices.Contains(w.loading, t) {
				w.loading = append(w.loading, t)
			}
		})
	}
	return progress, func() { w.page.change(func() { finished = true; w.loading.remove(t) }) }
}

func (all *tasks) remove(t *task) {
	*all = slices.DeleteFunc(*all, func(other *task) bool { return other == t })
}

func (all tasks) render() g.Node {
	if len(all) == 0 {
		return nil
	}
	t := all[len(all)-1]
	if t.total == 0 {
		return h.Label(g.Text(t.label+"…"), h.Progress())
	}
	const megabyte = 1e6
	return h.Label(g.Text(fmt.Sprintf("%s: %d of %d MB", t.label, t.loaded/megabyte, t.total/megabyte)),
		h.Progress(h.Value(strconv.FormatInt(t.loaded, 10)), h.Max(strconv.FormatInt(t.total, 10))))
}
