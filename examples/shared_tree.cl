typedef struct Node {
  global struct Node *left, *right;
  int key, hits;
} Node;

kernel void count_hits(global Node* node, int step) {
  int key = get_global_id(0) * step;
  while (node && node->key != key) node = key < node->key ? node->left : node->right;
  if (node) atomic_inc(&node->hits);
}
