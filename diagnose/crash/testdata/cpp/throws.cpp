#include <emscripten.h>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <map>
#include <stdexcept>
#include <string>

namespace shop {
struct Tagged { virtual ~Tagged() {} int tag = 4; };
struct Spoiled : Tagged, virtual std::exception {
  std::string text;
  explicit Spoiled(int days) : text("spoiled " + std::to_string(days) + " days ago, and beyond saving") {}
  const char *what() const noexcept override { return text.c_str(); }
};
}

struct Lid { ~Lid() { puts("lid closed"); } };

__attribute__((noinline)) int raise(int kind, int days) {
  Lid lid;
  switch (kind) {
  case 0: throw shop::Spoiled(days); // spoiled
  case 1: return std::map<int, int>{{1, 15}}.at(days); // missing
  case 2: throw days; // number
  case 3: throw "no jars"; // text
  }
  return 0;
}

__attribute__((noinline)) int picky(int kind, int days) {
  Lid lid;
  try {
    try {
      return raise(kind, days);
    } catch (const std::bad_alloc &) {
      return -1;
    }
  } catch (double) {
    return -2;
  }
}

__attribute__((noinline)) int sealed(int kind) noexcept { return picky(kind, 5); }

static std::jmp_buf escape;
__attribute__((noinline)) void jump() { std::longjmp(escape, 1); }
__attribute__((noinline)) int jumps() {
  if (setjmp(escape)) return 1;
  jump();
  return 0;
}

extern "C" EMSCRIPTEN_KEEPALIVE int handled() {
  int count = jumps();
  std::exception_ptr kept;
  for (int round = 0; round < 2; round++) {
    try { picky(0, 9); } catch (shop::Tagged &t) { count += t.tag == 4; }
    try { picky(1, 9); } catch (const std::logic_error &) { count++; kept = std::current_exception(); }
    try { picky(2, 9); } catch (char) { abort(); } catch (int) { count++; }
    try { try { picky(3, 9); } catch (...) { throw; } } catch (const char *) { count++; }
    try { std::rethrow_exception(kept); } catch (const std::exception &) { count++; }
  }
  printf("handled %d\n", count);
  return count;
}

extern "C" EMSCRIPTEN_KEEPALIVE int unhandled(int kind) { return picky(kind, 9); }

extern "C" EMSCRIPTEN_KEEPALIVE int kept() {
  std::exception_ptr kept;
  try { picky(1, 2); } catch (...) { kept = std::current_exception(); }
  std::rethrow_exception(kept); // kept
}

// The first argument is JavaScript, which runs after main as an event handler does.
int main(int argc, char **argv) {
  std::string how = argv[1];
  if (how == "main") return picky(atoi(argv[2]), 9);
  if (how == "sealed") return sealed(0);
  if (how == "abort") abort(); // abort
  EM_ASM({ const code = UTF8ToString($0); setTimeout(() => eval(code)); }, argv[1]);
}
