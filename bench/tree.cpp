// A walk through a tree that the host built with real pointers.

#include "harness/bench.hpp"

namespace koine::bench {
namespace {

struct TreeNode {
  TreeNode* left;
  TreeNode* right;
  float key;
  int value;
};

/// Gives the last node on the way to `key`, and where a child for it would hang.
std::pair<TreeNode*, TreeNode**> descend(TreeNode* node, float key) {
  while (true) {
    TreeNode** child = key < node->key ? &node->left : &node->right;
    if (*child == nullptr) return {node, child};
    node = *child;
  }
}

void walk_tree(Bench& bench) {
  // Both walk the same managed memory, which only CUDA's baseline can.
  if (!bench.is_cuda()) return;
  constexpr std::size_t lookups = 1 << 22;
  const auto node_keys = random_floats(1 << 18, 6);
  const SharedBuffer<TreeNode> nodes{bench.device, node_keys.size()};
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    nodes[i] = {nullptr, nullptr, node_keys[i], static_cast<int>(i)};
    if (i > 0) *descend(nodes.data(), node_keys[i]).second = &nodes[i];
  }
  const auto keys = random_floats(lookups, 7);
  const Buffer<float> device_keys{bench.queue, keys};
  const Buffer<int> found{bench.queue, lookups, -2};
  const Kernel search = bench.kernel("tree", "search");
  Baseline& baseline = *bench.baseline;
  const auto baseline_keys = baseline.upload(keys);
  const auto baseline_found = baseline.upload(std::vector(lookups, -2));

  bench.queue.prefetch(nodes);
  // The walk is bound by latency, so the group's size matters, and each side gets its best.
  std::vector<Work> contestants;
  for (const int block : {128, 256, 512}) {
    contestants.emplace_back([&, block] {
      bench.queue.launch(search, Range{lookups}.local(block), nodes, device_keys, found);
      bench.queue.wait();
    });
    const Work launch = baseline.launcher("tree", "search", Range{lookups}.local(block),
                                          {nodes.data(), baseline_keys, baseline_found});
    contestants.emplace_back([&, launch] {
      launch();
      baseline.wait();
    });
  }
  const std::vector<double> seconds = race(contestants, 21);
  const std::vector<int> result = bench.queue.read(found);
  require(result == baseline.download<int>(baseline_found, lookups), "the two tree walks differ");
  for (std::size_t i = 0; i < lookups; i += 101) {
    require(result[i] == descend(nodes.data(), keys[i]).first->value, "tree walk");
  }
  const double own = std::min({seconds[0], seconds[2], seconds[4]});
  const double best = std::min({seconds[1], seconds[3], seconds[5]});
  bench.report({"tree walk in shared virtual memory", "Gkeys/s", lookups / own / 1e9,
                baseline.name(), lookups / best / 1e9},
               0.95);
}

const Registration tree{"tree", walk_tree};

}  // namespace
}  // namespace koine::bench
