static _Thread_local int first = 100;
static int stock = 11;
int restock(void);

int main(void) {
  first++, stock++;
  return restock() == 0;
}
