volatile long long seen;
void use(long long x) { seen = x; }
int next(void) { static int n = 100; return ++n; }
void mark(void) { seen = 0; }
