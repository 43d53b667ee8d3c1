struct Agreed { int a; };
struct Disputed { float c; };
int third(struct Agreed *x, struct Disputed *y) { return x->a + y->c; }
