// Constant data may point to itself, to what is defined later, and to variables.
typedef struct Node { constant struct Node *next; int value; } Node;
typedef struct { constant char *name; int3 at; } Place;

constant Node chain[3] = {{&chain[2], 1}, {0, 2}, {chain + 1, 3}};
extern constant Node pong;
constant Node ping = {&pong, 4};
constant Node pong = {&ping, 5};
constant Place places[2] = {{"ab", (int3)(1, 2, 3)}, {"cd", (int3)(4, 5, 6)}};
constant int *constant unnamed = (constant int[]){7, 8};
global int counter = 9;
global int *constant counted = &counter;
constant size_t chain_address = (size_t)chain, value_offset = (size_t)&((Node *)0)->value;
global struct {} nothing;
global int after_nothing = 10;

CHECKS {
  const int one = 1 + zero;
  EXPECT(chain[zero].next->next->value == 2 && chain[one].next == 0);
  constant Node *node = &ping;
  for (int i = 0; i < 3 * one; ++i) node = node->next;
  EXPECT(node == &pong && node->value == 5);
  EXPECT(places[one].name[1] == 'd' && places[one].at.z == 6);
  EXPECT(unnamed[one] == 8 && *counted == 9);
  EXPECT(chain_address == (size_t)chain && value_offset == 8);
  EXPECT((size_t)&nothing != 0 && after_nothing == 10);
  DONE;
}
