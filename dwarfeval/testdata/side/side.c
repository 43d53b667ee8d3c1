_Thread_local int first = 1, second = 2;
int stock = 514;
static int twice(int n) { return 2 * n; }
int (*operation)(int) = twice;

int restock(void) {
  static int calls = 7;
  first += 10;
  return operation(stock + first + second + calls++); // side
}
