package layout

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
)

// A generator writes a C++ program of random types. For each one, the program prints its size
// and which of its bits hold data, and then the offsets of its virtual bases.
type generator struct {
	*rand.Rand
	classes bool // with bases, vtables and empty members; otherwise C's features alone
	types   []generated
	source  strings.Builder
}

type generated struct {
	name            string
	isUnion, isDeep bool
	isPlain         bool            // may be a member of a union or of a packed struct
	ancestors       map[string]bool // true for a virtual base
}

const programStart = `
#include <stdio.h>
#include <string.h>
inline void *operator new(decltype(sizeof 0), void *p) { return p; }
alignas(64) static unsigned char object[1 << 20], mask[1 << 20], before[1 << 20];
static size_t size;
static void cover(const void *p, size_t n) { memset(mask + ((const unsigned char *)p - object), 255, n); }
static void coverChanged() { for (size_t i = 0; i < size; i++) mask[i] |= before[i] ^ object[i]; }
#define BITS(field) field = 0; memcpy(before, object, size); field = ~0; coverChanged();
template <class T> void mark(T &x) { cover(&x, sizeof x); }
template <class T, size_t N> void mark(T (&a)[N]);
template <class T> T &show(const char *name) {
  memset(mask, 0, size = sizeof(T));
  T *x = new (object) T;
  mark(*x);
  printf("\n%s ", name);
  for (size_t i = 0; i < size; i++) printf("%02x", mask[i]);
  return *x;
}
#define AT(Base) printf(" " #Base "=%d", (int)((unsigned char *)static_cast<Base *>(&x) - object));
`

func generateProgram(seed uint64, count int, classes bool) string {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0)), classes: classes}
	g.source.WriteString(programStart)
	for i := range count {
		g.record(fmt.Sprintf("T%d", i))
	}
	g.source.WriteString("template <class T, size_t N> void mark(T (&a)[N]) { for (T &x : a) mark(x); }\nint main() {\n")
	for i := range count {
		t := g.types[i]
		fmt.Fprintf(&g.source, "{ %s &x = show<%[1]s>(%[1]q); (void)x; ", t.name)
		for _, base := range g.types[:i] {
			if t.ancestors[base.name] {
				fmt.Fprintf(&g.source, "AT(%s) ", base.name)
			}
		}
		g.source.WriteString("}\n")
	}
	return g.source.String() + "}\n"
}

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func (g *generator) record(name string) {
	t := generated{name: name, isUnion: g.chance(12), isPlain: true, ancestors: map[string]bool{}}
	var bases, body, marks []string
	keyword, attribute := "struct", ""
	switch {
	case t.isUnion:
		keyword = "union"
	case g.classes && g.chance(75):
		bases, marks = g.bases(&t)
		if g.chance(25) {
			body, t.isPlain = append(body, "virtual void f"+name+"() {}"), false
		} else if g.chance(25) {
			body, t.isPlain = append(body, name+"() {}"), false
		}
	case !g.classes && g.chance(15): // DWARF does not say that a class is packed, which moves it as a virtual base.
		attribute = "__attribute__((packed)) "
	case g.chance(10):
		attribute = "__attribute__((aligned(32))) "
	}
	if !t.isPlain {
		marks = append(marks, "if (__is_polymorphic("+name+") || "+fmt.Sprint(t.hasVirtualBase())+") cover(&x, sizeof(void *));")
	}
	fields := 1 + g.IntN(6)
	if g.classes && !t.isUnion && g.chance(30) {
		fields = 0
	}
	for i := range fields {
		declaration, mark := g.field(&t, fmt.Sprintf("m%s_%d", name[1:], i), t.isUnion || attribute != "")
		body, marks = append(body, declaration), append(marks, mark)
	}
	inherits := ""
	if bases != nil {
		inherits = " : " + strings.Join(bases, ", ")
	}
	fmt.Fprintf(&g.source, "%s %s%s%s { %s };\nvoid mark(%[3]s &x) { %[6]s }\n",
		keyword, attribute, name, inherits, strings.Join(body, " "), strings.Join(marks, " "))
	g.types = append(g.types, t)
}

func (t generated) hasVirtualBase() bool {
	for _, virtual := range t.ancestors {
		if virtual {
			return true
		}
	}
	return false
}

// bases picks base classes, such that a class is inherited twice only if virtually.
func (g *generator) bases(t *generated) (bases, marks []string) {
	direct := map[string]bool{}
	for range min(g.IntN(4), len(g.types)) {
		base, virtual := g.types[g.IntN(len(g.types))], g.chance(35)
		added := map[string]bool{base.name: virtual}
		maps.Copy(added, base.ancestors)
		clash := base.isUnion || direct[base.name] || len(added) > 6
		for name, isVirtual := range added {
			was, has := t.ancestors[name]
			clash = clash || has && (!was || !isVirtual)
		}
		if clash {
			continue
		}
		maps.Copy(t.ancestors, added)
		direct[base.name], t.isPlain, t.isDeep = true, false, t.isDeep || base.isDeep
		bases = append(bases, map[bool]string{true: "virtual "}[virtual]+base.name)
		marks = append(marks, "mark(static_cast<"+base.name+" &>(x));")
	}
	return bases, marks
}

func (g *generator) field(in *generated, name string, plainOnly bool) (declaration, mark string) {
	scalars := []string{"char", "short", "int", "long long", "float", "double", "void *", "bool", "long", "__int128"}
	scalar := scalars[g.IntN(len(scalars))]
	dimensions := []string{"", "", "", "", "[3]", "[2][2]"}[g.IntN(6)]
	whole := "cover(&x." + name + ", sizeof x." + name + ");"
	switch kind := g.IntN(100); {
	case kind < 25:
		i := g.IntN(4)
		declaration = fmt.Sprintf("unsigned %s %s : %d;", scalars[i], name, 1+g.IntN(8<<i))
		if !in.isUnion && g.chance(10) {
			declaration = fmt.Sprintf("int : %d; ", g.IntN(9)) + declaration
		}
		return declaration, "BITS(x." + name + ")"
	case kind < 32:
		return fmt.Sprintf("union { %s %s; struct { char %[2]sa; short %[2]sb; }; };", scalar, name),
			whole + " cover(&x." + name + "a, 1); cover(&x." + name + "b, 2);"
	case kind < 36:
		return "alignas(16) " + scalar + " " + name + ";", whole
	case kind < 60 && len(g.types) > 0:
		member := g.types[g.IntN(len(g.types))]
		if member.isDeep || plainOnly && !member.isPlain {
			break
		}
		in.isDeep, in.isPlain = in.isDeep || g.chance(60), in.isPlain && member.isPlain
		if g.classes && !plainOnly && dimensions == "" && !member.hasVirtualBase() && g.chance(30) {
			declaration, in.isPlain = "[[no_unique_address]] ", false
		}
		return declaration + member.name + " " + name + dimensions + ";", "mark(*(decltype(x." + name + ") *)(void *)&x." + name + ");"
	}
	return scalar + " " + name + dimensions + ";", whole
}
