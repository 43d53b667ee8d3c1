# The builds with -g keep the DWARF that their maps were made from, as an oracle.
emcc-121 -g -gsource-map app.c -o plain.js
emcc-121 -O3 -gsource-map app.c -o optimised.js
sed 's/q + 1/q + a + 1/' app.c >edited.c
emcc-121 -g -gsource-map edited.c -o edited.js
emcc-121 -g -c second.cpp
for level in O0 O2; do
  emcc-121 -g -$level -c first.cpp
  emcc-121 -g -gsource-map first.o second.o -o copies-$level.js
  emcc-121 -g -gsource-map second.o first.o -o copies-$level-swapped.js
done
