static int stock = 500;
int shelves[] = {3, 1, 4};

int restock(int delivery) {
  stock += delivery + shelves[0];
  return stock; // @restock
}
