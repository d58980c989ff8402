struct Node {
  Node *left, *right;
  float key;
  int value;
};

extern "C" __global__ void search(const Node* root, const float* keys, int* found) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  float key = keys[i];
  int last = -1;
  for (const Node* node = root; node; node = key < node->key ? node->left : node->right)
    last = node->value;
  found[i] = last;
}
