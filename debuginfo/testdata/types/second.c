struct Agreed { int a; };
struct Disputed { int b; };
int second(struct Agreed *x, struct Disputed *y) { return x->a + y->b; }
