#pragma once

#include <iosfwd>
#include <koine/koine.hpp>
#include <string>
#include <vector>

namespace koine::cli {

/// Everything that a command line can say. Each subcommand takes a part.
struct Invocation {
  std::string file;
  std::vector<std::string> macros;
  std::vector<std::string> include_folders;
  std::string standard;
  std::vector<std::string> instances;  ///< Of kernel templates.
  std::string more_options;
  std::vector<std::string> checks;  ///< `bounds` and `races`
  bool debug_info = false;

  std::string backend;
  std::string device;
  std::vector<std::string> targets;

  std::string kernel;
  std::string global;
  std::string local;
  std::string offset;
  std::vector<std::string> arguments;
  std::vector<std::string> prints;
  std::vector<std::string> saves;
  std::string trace;
  bool compare = false;
  std::uint64_t allowed_ulps = 0;
  std::optional<double> tolerance;

  std::vector<std::string> breakpoints;
  std::vector<std::string> debugger_commands;

  std::string output;
  bool keep_source = false;
  std::string header;
  std::string embedding;
  std::string outer_namespace;
  std::string depfile;

  bool in_process = false;
  bool explain = false;
  bool exact_images = false;
  std::vector<std::string> command;  ///< What `koine exec` runs, then its arguments.

  std::vector<std::string> tried_macros;
  std::vector<std::string> tried_local_sizes;
  std::string label;

  bool json = false;
  bool clear = false;

  BuildOptions build_options() const;
};

struct Streams {
  std::ostream& out;
  std::ostream& err;
};

void list_devices(const Invocation& invocation, const Streams& streams);
void check_source(const Invocation& invocation, const Streams& streams);
void translate_source(const Invocation& invocation, const Streams& streams);
void run_kernel(const Invocation& invocation, const Streams& streams);
void tune_kernel(const Invocation& invocation, const Streams& streams);
void compile_kernels(const Invocation& invocation, const Streams& streams);
void inspect_binary(const Invocation& invocation, const Streams& streams);
void diagnose_machine(const Invocation& invocation, const Streams& streams);
void exec_program(const Invocation& invocation, const Streams& streams);
void debug_kernel(const Invocation& invocation, const Streams& streams);
void manage_cache(const Invocation& invocation, const Streams& streams);

/// Such as `48 KiB` or `79.2 GiB`.
std::string spelled_bytes(std::uint64_t bytes);

}  // namespace koine::cli
