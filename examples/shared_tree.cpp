// The host builds a search tree with real pointers, and a kernel follows and changes it.

#include <list>

#include "example.hpp"

namespace {

struct Node {
  Node *left, *right;
  int key, hits;
};

}  // namespace

void run_example(const koine::Device& device, const std::vector<std::string>&) {
  const koine::Queue queue{device};
  std::list<Node, koine::SharedAllocator<Node>> nodes{device};
  Node* root = nullptr;
  for (const int key : {50, 21, 70, 9, 33, 64, 99}) {
    Node** place = &root;
    while (*place != nullptr) place = key < (*place)->key ? &(*place)->left : &(*place)->right;
    *place = &nodes.emplace_back(Node{nullptr, nullptr, key, 0});
  }

  queue.launch(build_example(device, "shared_tree.cl").kernel("count_hits"), {100}, root, 3);
  queue.wait();  // Now the host may touch shared memory again.
  for (const Node& node : nodes) {
    std::cout << node.key << (node.hits > 0 ? " is" : " is not") << " a multiple of 3\n";
    expect((node.hits == 1) == (node.key % 3 == 0));
  }
}
