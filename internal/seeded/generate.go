package seeded

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

const (
	functionsPerSeed = 4
	maxNesting       = 2
)

type generator struct {
	*rand.Rand
	unit
	language *Language
	names    int

	function  *function
	scope     []*variable // those that are visible
	inClosure bool
}

func generate(language *Language, seed int) unit {
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), unit: unit{seed: seed}, language: language}
	for range 3 {
		g.addRecord()
	}
	for range functionsPerSeed {
		g.addFunction()
	}
	g.function, g.scope = &function{name: g.freshGlobal("f"), result: scalarType(u32), exported: true}, nil
	for _, callee := range g.functions {
		g.function.body = append(g.function.body, g.declare(g.anyType()), g.declareCall(callee))
	}
	g.function.body = append(g.function.body, g.probe(), g.leave())
	g.functions = append(g.functions, g.function)
	return g.unit
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) number() int {
	g.names++
	return g.names
}

func (g *generator) freshGlobal(prefix string) string {
	return fmt.Sprintf("%s%d_%d", prefix, g.seed, g.number())
}

func (g *generator) anyType() *dataType {
	if len(g.records) > 0 && g.oneIn(3) {
		return pick(g, g.records...)
	}
	return scalarType(pick(g, scalars...))
}

func (g *generator) addRecord() {
	record := &dataType{name: g.freshGlobal("T")}
	for i := range 1 + g.IntN(4) {
		m := member{name: fmt.Sprint("m", i), dataType: g.anyType()}
		if len(record.leaves)+len(m.leaves) > 6 {
			m.dataType = scalarType(u32)
		}
		paths := []string{"." + m.name}
		if m.members == nil && g.oneIn(6) {
			m.length, paths = 2, []string{paths[0] + "[0]", paths[0] + "[1]"}
		}
		for _, path := range paths {
			for _, l := range m.leaves {
				record.leaves = append(record.leaves, leaf{path + l.path, l.scalar})
			}
		}
		record.members = append(record.members, m)
	}
	g.records = append(g.records, record)
}

func (g *generator) addFunction() {
	f := &function{name: g.freshGlobal("f"), result: g.anyType(), async: g.language.hasAsync && g.oneIn(3), noInline: g.oneIn(2)}
	for range 1 + g.IntN(3) {
		fixed := g.oneIn(4) || g.language.fixesParameters
		f.parameters = append(f.parameters, &variable{name: fmt.Sprint("p", g.number()), dataType: g.anyType(), fixed: fixed})
	}
	g.function, g.scope = f, slices.Clone(f.parameters)
	f.body = append(g.statements(7, 0), g.leave())
	g.functions = append(g.functions, f)
}

func (g *generator) statements(count, depth int) (list []*statement) {
	for range count {
		list = append(list, g.statement(depth))
		if g.function.async && !g.inClosure && g.oneIn(4) {
			list = append(list, &statement{kind: suspend})
		}
		if g.oneIn(2) {
			list = append(list, g.probe())
		}
	}
	return list
}

// nested makes the statements of an inner block, which may hide a variable of an outer one.
func (g *generator) nested(count, depth int, counter ...*variable) (list []*statement) {
	outer := g.scope
	defer func() { g.scope = outer }()
	g.scope = slices.Concat(outer, counter)
	if i := g.IntN(len(outer)); !g.language.forbidsHiding && g.oneIn(4) {
		g.scope[i] = &variable{name: outer[i].name, dataType: scalarType(u32)}
		list = append(list, &statement{kind: declare, target: place{g.scope[i], 0}, value: source{input: true}})
	}
	return append(list, g.statements(count, depth+1)...)
}

func (g *generator) statement(depth int) *statement {
	v := pick(g, g.scope...)
	switch kind := g.IntN(20); {
	case kind < 5:
		return g.declare(g.anyType())
	case kind < 9 && !v.fixed:
		return g.assign(v)
	case kind < 11 && kind >= 9 && len(g.functions) > 0 && depth < maxNesting:
		return g.declareCall(pick(g, g.functions...))
	case kind == 11 && !v.fixed:
		v.read, v.assigned = true, true
		return &statement{kind: bump, target: place{v, g.IntN(len(v.leaves))}}
	case kind == 12:
		v.read = true
		return &statement{kind: peek, target: place{v, 0}}
	case kind >= 13 && kind < 17 && depth < maxNesting:
		return g.compound(depth)
	}
	return &statement{kind: sink, value: source{leaves: []*expression{g.expression(u32, 2)}}}
}

func (g *generator) compound(depth int) *statement {
	switch kind := g.IntN(4); {
	case kind == 0:
		counter := &variable{name: fmt.Sprint("i", g.number(), "_"), dataType: scalarType(u32), fixed: true}
		return &statement{kind: loop, target: place{counter, 0}, opaque: g.oneIn(2), body: g.nested(3, depth, counter)}
	case kind == 1 && g.language.closure != "":
		was := g.inClosure
		g.inClosure = true
		defer func() { g.inClosure = was }()
		return &statement{kind: closure, body: g.nested(3, depth)}
	case kind == 1:
		return &statement{kind: block, body: g.nested(3, depth)}
	}
	s := &statement{kind: branch, value: source{leaves: []*expression{g.expression(u32, 1)}}, body: g.nested(2, depth)}
	if !g.inClosure && g.oneIn(5) {
		s.other = []*statement{g.probe(), g.leave()}
	} else {
		s.other = g.nested(1, depth)
		if g.oneIn(3) { // Optimisers merge the ends of two arms that are the same.
			shared := g.probe()
			s.body, s.other = append(s.body, shared), append(s.other, &statement{kind: probe, value: shared.value})
		}
	}
	return s
}

func (g *generator) probe() *statement {
	return &statement{kind: probe, value: source{probe: g.number()}}
}

func (g *generator) leave() *statement {
	return &statement{kind: leave, value: g.pure(g.function.result)}
}

func (g *generator) assign(v *variable) *statement {
	v.assigned = true
	if v.members != nil && g.oneIn(4) {
		// Zig builds a literal in place, so it must not read the variable that it is assigned to.
		visible := g.scope
		defer func() { g.scope = visible }()
		g.scope = slices.DeleteFunc(slices.Clone(visible), func(other *variable) bool { return other == v })
		return &statement{kind: assignWhole, target: place{v, 0}, value: g.pure(v.dataType)}
	}
	target := place{v, g.IntN(len(v.leaves))}
	return &statement{kind: assign, target: target, value: g.anySource(scalarType(target.leaf().scalar))}
}

func (g *generator) declare(t *dataType) *statement { return g.declareAs(t, g.anySource(t)) }

func (g *generator) declareCall(callee *function) *statement {
	c := &call{callee: callee, awaited: callee.async && g.function.async && !g.inClosure}
	c.multiline = !callee.async && g.oneIn(4)
	for _, p := range callee.parameters {
		c.arguments = append(c.arguments, g.pure(p.dataType))
	}
	return g.declareAs(callee.result, source{call: c})
}

func (g *generator) declareAs(t *dataType, value source) *statement {
	v := &variable{name: fmt.Sprint("v", g.number()), dataType: t, fixed: g.oneIn(4)}
	g.scope = append(g.scope, v)
	return &statement{kind: declare, target: place{v, 0}, value: value}
}

func (g *generator) anySource(t *dataType) source {
	switch kind := g.IntN(6); {
	case t.members != nil || kind > 2:
		return g.pure(t)
	case kind == 0:
		return source{probe: g.number()}
	}
	return source{input: true}
}

// pure makes a value that has no side effect, so the order of evaluation does not matter.
func (g *generator) pure(t *dataType) (value source) {
	alike := slices.DeleteFunc(slices.Clone(g.scope), func(v *variable) bool { return v.dataType.name != t.name })
	if len(alike) > 0 && g.oneIn(2) {
		value.copyOf = pick(g, alike...)
		value.copyOf.read = true
		return value
	}
	for _, l := range t.leaves {
		value.leaves = append(value.leaves, g.expression(scalar{bits: max(l.bits, 32)}, 2/len(t.leaves)))
	}
	return value
}

func (g *generator) expression(in scalar, depth int) *expression {
	switch kind := g.IntN(10); {
	case len(g.scope) == 0 || kind == 0:
		return &expression{scalar: in, constant: g.Uint64N(1000)}
	case depth == 0 || kind < 3:
		v := pick(g, g.scope...)
		v.read = true
		return &expression{scalar: in, place: place{v, g.IntN(len(v.leaves))}}
	case kind < 8:
		return &expression{scalar: in, operator: pick(g, "+", "-", "*", "^", "&", "|"), left: g.expression(in, depth-1), right: g.expression(in, depth-1)}
	}
	return &expression{scalar: in, operator: pick(g, "+", ">>", "/"), left: g.expression(in, depth-1), right: &expression{scalar: in, constant: 1 + g.Uint64N(15)}}
}
