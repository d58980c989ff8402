// Counter-based random numbers: Philox4x32-10, from Salmon et al., "Parallel random numbers: as
// easy as 1, 2, 3" (2011). Integers and uniform numbers have the same bits on every device. It is
// not for cryptography.
#pragma once

/// 128 random bits that depend on the arguments alone.
static inline uint4 philox4x32(uint4 counter, uint2 key) {
#pragma unroll
  for (int step = 0; step < 10; ++step) {
    const ulong first = 0xD2511F53UL * counter.x, second = 0xCD9E8D57UL * counter.z;
    counter = (uint4)((uint)(second >> 32) ^ counter.y ^ key.x, (uint)second,
                      (uint)(first >> 32) ^ counter.w ^ key.y, (uint)first);
    key += (uint2)(0x9E3779B9U, 0xBB67AE85U);
  }
  return counter;
}

/// A place in one stream of 32-bit words. Keep it in a private variable.
typedef struct koine_random_state {
  uint4 unused;  ///< The rest of the last block, with the next word first.
  uint2 key;
  uint unused_count;
  ulong stream;
  ulong next_block;
} random_state;

static inline uint random_uint(random_state* state) {
  if (state->unused_count == 0) {
    const ulong2 counter = (ulong2)(state->next_block++, state->stream);
    state->unused = philox4x32(as_uint4(counter), state->key);
    state->unused_count = 4;
  }
  const uint word = state->unused.x;
  state->unused = state->unused.yzwx;
  --state->unused_count;
  return word;
}

/// At the word `offset` of one of a seed's 2^64 streams.
static inline random_state random_start(ulong seed, ulong stream, ulong offset) {
  random_state state = {(uint4)(0), as_uint2(seed), 0, stream, offset / 4};
  for (uint word = 0; word < offset % 4; ++word) random_uint(&state);
  return state;
}

/// Of two words, the low one first.
static inline ulong random_ulong(random_state* state) {
  const uint low = random_uint(state);
  return upsample(random_uint(state), low);
}

/// From 0 up to `end`, which is not included. It takes two words, so that no value is likelier than
/// another by more than one part in 2^32.
static inline uint random_below(random_state* state, uint end) {
  return (uint)mul_hi(random_ulong(state), (ulong)end);
}

/// Uniform between 0 and 1, and never either: an odd multiple of 2^-24.
static inline float random_float(random_state* state) {
  return (float)(random_uint(state) >> 8 | 1) * 0x1p-24f;
}

/// Two independent standard normal numbers, by Box and Muller's method. None passes 6.8.
static inline float2 random_normal2(random_state* state) {
  // All 32 bits go into the radius, since its smallest fractions make the tails.
  const float radius = sqrt(-2 * log(((float)random_uint(state) + 0.5f) * 0x1p-32f));
  const float angle = 2 * random_float(state);
  return radius * (float2)(cospi(angle), sinpi(angle));
}

/// The first of those two.
static inline float random_normal(random_state* state) { return random_normal2(state).x; }

#ifdef cl_khr_fp64
/// An odd multiple of 2^-53, from two words.
static inline double random_double(random_state* state) {
  return (double)(random_ulong(state) >> 11 | 1) * 0x1p-53;
}

/// From four words. None passes 8.6.
static inline double2 random_normal_double2(random_state* state) {
  const double radius = sqrt(-2 * log(random_double(state)));
  const double angle = 2 * random_double(state);
  return radius * (double2)(cospi(angle), sinpi(angle));
}

static inline double random_normal_double(random_state* state) {
  return random_normal_double2(state).x;
}
#endif
