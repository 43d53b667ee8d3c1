// A module without libc, for pages that load it in many ways. FACTOR and SHIFT make different builds.
#ifndef FACTOR
#define FACTOR 2
#endif

__attribute__((import_name("callback"))) int callback(int);

__attribute__((export_name("scale"))) int scale(int n) {
  int scaled = n * FACTOR; // @scale
  return scaled;           // @scale-return
}

__attribute__((export_name("relay"))) int relay(int n) {
  int answer = callback(n); // @relay
  return answer + 1;        // @relay-return
}

__attribute__((export_name("peek"))) int peek(int *where) {
  return *where; // @peek
}
