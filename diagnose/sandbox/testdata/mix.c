typedef unsigned long long u64;
typedef unsigned u32;

static u64 hash;
static void take(u64 value) { hash = (hash ^ value) * 0x100000001b3 + (hash >> 29); }

// A NaN's bits are the engine's choice.
static void take_double(double value) { take(value != value ? 1 : *(u64 *)__builtin_memcpy(&(u64){0}, &value, 8)); }

#define COMPARE(a, b) take((a == b) | (a != b) << 1 | (a < b) << 2 | (a > b) << 3 | (a <= b) << 4 | (a >= b) << 5)

#define INTEGERS(name, U, S, width, suffix) \
  __attribute__((noinline)) static void name(u64 x, u64 y) { \
    U a = x, b = y; \
    take(a + b), take(a - b), take(a * b), take(a & b), take(a | b), take(a ^ b), take(!a); \
    take(a << b % width), take(a >> b % width), take((S)a >> b % width); \
    take(__builtin_rotateleft##width(a, b)), take(__builtin_rotateright##width(a, b)); \
    take(__builtin_popcount##suffix(a)), take(a ? __builtin_clz##suffix(a) + 99 * __builtin_ctz##suffix(a) : 0); \
    if (b && (S)b != -1) take(a / b), take(a % b), take((S)a / (S)b), take((S)a % (S)b); \
    take((S)(signed char)a), take((S)(short)a), take((S)(int)a); \
    COMPARE(a, b), COMPARE((S)a, (S)b); \
    take_double(a), take_double((S)a), take_double((float)a), take_double((float)(S)a); \
  }
INTEGERS(narrow, u32, int, 32, )
INTEGERS(wide, u64, long long, 64, ll)

#define FLOATS(name, F, suffix) \
  __attribute__((noinline)) static void name(u64 x, u64 y) { \
    F a = (F)(int)x / 8, b = (F)(long long)y / 3; \
    take_double(a + b), take_double(a - b), take_double(a * b), take_double(a / b), take_double(-a), take_double((float)b); \
    take_double(__builtin_fabs##suffix(a)), take_double(__builtin_sqrt##suffix(a)), take_double(__builtin_copysign##suffix(a, b)); \
    take_double(__builtin_ceil##suffix(a)), take_double(__builtin_floor##suffix(a)), take_double(__builtin_trunc##suffix(a)); \
    take_double(__builtin_rint##suffix(a)), take((int)a), take((long long)b), take((u32)__builtin_fabs##suffix(a)); \
    COMPARE(a, b); \
  }
FLOATS(single, float, f)
FLOATS(twofold, double, )

__attribute__((noinline)) static void memory(u64 x, u64 y) {
  volatile union { u64 whole[2]; signed char s8[16]; unsigned char u8[16]; short s16[8]; int s32[4]; } bytes = {{x, y}};
  bytes.u8[x % 16] = y, bytes.s16[y % 8] = x;
  take(bytes.s8[y % 16]), take((u32)bytes.s8[x % 16]), take(bytes.u8[y % 16]), take(bytes.s16[x % 8]), take(bytes.s32[x % 4]);
  char text[100];
  __builtin_memset(text, x, sizeof text);
  __builtin_memmove(text + y % 50, "0123456789abcdefghijklmnopqrstuvwxyz", x % 37);
  for (int i = 0; i < 100; i++) {
    switch (text[i] & 7) {
    case 0: take(i); break;
    case 1: continue;
    case 2: take(x);
    case 4: take(y); break;
    case 5: i++; break;
    default: take(text[i]);
    }
  }
}

static void (*volatile parts[])(u64, u64) = {narrow, wide, single, twofold, memory};

__attribute__((export_name("mix"))) u64 mix(u64 x, u64 y) {
  hash = 0;
  for (int i = 0; i < 5; i++) parts[i](x, y);
  return hash;
}

__attribute__((export_name("stray"))) int stray(int how) {
  if (how == 0) return stray(how) + 1;
  if (how == 1) return *(volatile int *)0x7fff0000;
  for (volatile int i = 0;; i++) {}
}
