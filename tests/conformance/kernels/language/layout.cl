// Sizes, alignments, records and constant data.
#define OFFSET(object, member) ((size_t)((char *)&(object).member - (char *)&(object)))

typedef struct { char tag; float3 position; short count; } Padded;
typedef struct __attribute__((packed)) { char tag; int value; long wide; } Packed;
typedef struct { char first; char second __attribute__((aligned(32))); } Aligned;
typedef struct { char tag; long4 wide; } Wide;
typedef union { float real; uint bits; uchar bytes[4]; } Word;
typedef struct Node { int key; struct { short low, high; } range[2]; union { int whole; char part; } as; } Node;

typedef struct __attribute__((packed)) { char tag; int4 lanes; } PackedVector;
typedef int4 __attribute__((aligned(4))) Unaligned;

enum Colour { red, green = 5, blue, infrared = -2 };

constant Node nodes[] = {{1, {{2, 3}, {4, 5}}, {6}}, [2] = {.key = 7, .range[1].high = 8}};
constant float2 corners[2][2] = {{(float2)(1, 2), (float2)(3)}, {{4, 5}}};
constant char greeting[] = "hi\0\x7f\"?\?/";
constant int *constant middle = &nodes[2].key;

Node renumbered(Node node) {
  node.key += 10;
  node.range[0] = node.range[1];
  return node;
}

CHECKS {
  const int one = zero + 1;
  Padded padded;
  Aligned aligned;
  Wide wide;
  EXPECT(sizeof(char3) == 4 && sizeof(float3) == 16 && sizeof(long16) == 128 && sizeof(long) == 8);
  EXPECT(__alignof__(short3) == 8 && __alignof__(long4) == 32 && __alignof__(int16) == 64);
  EXPECT(OFFSET(padded, position) == 16 && OFFSET(padded, count) == 32 && sizeof padded == 48);
  EXPECT(OFFSET(aligned, second) == 32 && sizeof aligned == 64 && OFFSET(wide, wide) == 32);

  // What the host would see.
  global Packed *packed = (global Packed *)memory;
  packed[one].value = 0x04030201;
  packed[one].wide = -2;
  packed[0] = packed[one];
  global uchar *bytes = (global uchar *)memory;
  EXPECT(sizeof(Packed) == 13 && bytes[1] == 1 && bytes[4] == 4 && bytes[5] == 0xfe && bytes[14] == 1);
  EXPECT((size_t)((global Padded *)memory + one) - (size_t)memory == 48);

  local char byte;
  local long8 vector;
  byte = one;
  EXPECT((size_t)&vector % 64 == 0 && byte == 1);

  Word word = {.real = one};
  word.bytes[3] |= 0x80;
  EXPECT(word.bits == 0xbf800000 && word.real == -1);

  const Node copy = renumbered(nodes[zero]);
  EXPECT(copy.key == 11 && copy.range[0].high == 5 && copy.as.part == 6 && nodes[0].range[0].high == 3);
  EXPECT(sizeof nodes == 3 * sizeof(Node) && nodes[one].key == 0 && nodes[one + 1].range[1].high == 8 && *middle == 7);
  EXPECT(corners[0][one].y == 3 && corners[one][0].y == 5 && corners[one][one].x == 0);
  EXPECT(sizeof greeting == 9 && greeting[one] == 'i' && greeting[one + 2] == 127 && greeting[one + 6] == '/');

  enum Colour colour = blue - one;
  EXPECT(colour == green && ++colour == blue && infrared < red && (char)(200 * one) < 0);
  DONE;

  local int words[8];
  local PackedVector tight[2];
  for (int i = 0; i < 8; ++i) words[i] = i * one;
  barrier(CLK_LOCAL_MEM_FENCE);
  const int4 shifted = *(local Unaligned *)(words + one);
  tight[one].lanes = shifted;
  barrier(CLK_LOCAL_MEM_FENCE);
  tight[one].lanes.xy = shifted.wz;
  barrier(CLK_LOCAL_MEM_FENCE);
  EXPECT(all(tight[1].lanes == (int4)(4, 3, 3, 4)));
}
