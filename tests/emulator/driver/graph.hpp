#pragma once

// Graphs as they are captured from one stream: chains of its work.

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <vector>

namespace koine::emulator {

struct Work {
  std::function<void()> run;
  bool has_kernel = false;
};

struct Graph {
  int device = 0;
  std::deque<Work> nodes;  ///< A node's handle is its address.
  Work* last_node = nullptr;
};

class Executable {
 public:
  explicit Executable(const std::shared_ptr<Graph>& graph);

  int device() const { return device_; }
  /// One run, which later updates leave as it is.
  Work run() const;
  /// The node is a kernel of the graph that this was made from, which must still exist.
  /// The executable grows by `waste` bytes.
  void update(const Work* node, Work kernel, std::size_t waste);

 private:
  int device_;
  std::weak_ptr<Graph> graph_;
  std::map<const Work*, std::size_t> places_;
  std::shared_ptr<std::vector<Work>> steps_;
  std::deque<std::byte> waste_;
};

}  // namespace koine::emulator
