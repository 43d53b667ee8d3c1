// A side module whose variables the loader replaces with those of another module.
unsigned both = 300, own = 200;
static unsigned hidden = 100;
extern unsigned theirs;
namespace shop { struct Till { static unsigned total; }; unsigned Till::total = 400; }

inline unsigned count(unsigned step) {
  static unsigned calls = 500;
  calls += step;
  return calls; // counted
}

extern "C" void side() {
  both += 7, own += 7, hidden += 7, theirs += 7, shop::Till::total += 7;
  count(7);
}
