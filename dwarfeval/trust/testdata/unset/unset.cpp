struct Point { int x, y, z; };
struct Empty {};
struct Owner {
  int size;
  Owner(int n) {
    size = n;
  }
  ~Owner() {}
};

int member() {
  return 2; // member
}

void nothing() {}

void fill(int *out) {
  *out = 9;
  nothing(); // filled
}

Owner make(int n) {
  Owner made(n); // result
  return made; // made
}

extern "C" int run() {
  int first = 1; // start
  Empty empty;
  int bare, out, list[4];
  int &alias = first;
  char line[first + 1];
  bare = 3; // declared
  line[0] = 0;
  Point p = {1, member(), 3};
  fill(&out);
  for (int i = 0; i < 4; i++) list[i] = i;
  auto [x, y, z] = p;
  for (int i = 0; i < 2; i++) {
    int square = i * i + 5; // round
    first += square; // after
  }
  for (int i = 0; i < 2; i++) {
    int late;
    nothing(); // without a value
    late = i;
  }
  int turns = 0;
  {
    int last;
    while (turns < 2)
      last = ++turns; // carried
  }
  Owner owner = make(7);
  return first - 12; // end
}
