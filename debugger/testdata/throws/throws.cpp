struct Refusal { int code; };

struct Guard {
  int *count;
  ~Guard() { ++*count; }
};

int risky(int n) {
  if (n > 1) throw Refusal{n}; // @throw
  return n;
}

int careful(int n) {
  try {
    return risky(n);
  } catch (Refusal &) {
    return -1;
  }
}

int main() {
  int cleaned = 0, code = careful(5); // @careful
  try {
    Guard guard{&cleaned}; // @guard
    code = risky(2);       // @risky
    code = 0;
  } catch (Refusal &refusal) { // @catch
    code = refusal.code; // @caught
  }
  return code + cleaned - 3; // @return
}
