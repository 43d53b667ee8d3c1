// Handles to JavaScript's values.
#include <emscripten/val.h>

using emscripten::val;

int main() {
  val nothing = val::undefined(), null = val::null(), yes(true), no(false), object = val::object();
  return 0; // built
}
