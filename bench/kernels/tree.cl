typedef struct Node {
  global struct Node *left, *right;
  float key;
  int value;
} Node;

kernel void search(global const Node* root, global const float* keys, global int* found) {
  size_t i = get_global_id(0);
  float key = keys[i];
  int last = -1;
  for (global const Node* node = root; node; node = key < node->key ? node->left : node->right)
    last = node->value;
  found[i] = last;
}
