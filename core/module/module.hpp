#pragma once

// What the compiler hands to the runtime. schema.hpp says how it is stored. Enumerators are stored
// by number: only append to them.

#include <koine/kernel_template.hpp>
#include <koine/signature.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace koine::module {

/// What the runtime passes for one parameter of an entry point.
struct Slot {
  enum class Source : std::uint8_t {
    /// The user's argument `index`: a value's bytes; a buffer's address (the slice's) or handle
    /// (the whole allocation's); the size of local memory where the driver allocates it. A pipe is
    /// a buffer, a sampler a u32 (see module/image.hpp), and a device queue the u64 1.
    argument,
    slice_offset,         ///< u64: bytes from the handle of argument `index` to its slice.
    local_offset,         ///< u32: where argument `index` starts in the dynamic local block.
    work_dim,             ///< u32
    global_size,          ///< u64, of the user's range in dimension `index`, as are the next five.
    global_size_32,       ///< u32
    global_offset,        ///< u64
    enqueued_local_size,  ///< u32
    group_count,          ///< u64, a short last group included.
    first_group,          ///< u64: the group id at which this region of the range begins.
    report_buffer,        ///< A buffer: see module/report.hpp.
    program_variables,    ///< A buffer: see `Module::variables_size`.
    image_shape,     ///< The `ImageShape` of argument `index`, which is itself its pixels' buffer.
    image_textures,  ///< Its `ImageTextures`.
    enqueue_buffer,  ///< A buffer: see `EnqueueHeader`.
    ticket,  ///< u32: the runtime's own number for this launch or child, which its requests carry.
    child_table,    ///< A buffer: see `ChildRow`.
    argument_size,  ///< u64: the bytes that argument `index` points to, or `unknown_size`.
    /// u32: the region's local size in dimension 1. An entry point that has this can be launched
    /// with dimension 2 of its groups folded into dimension 1.
    group_rows,
    argument_details,  ///< A buffer: see `ArgumentDetails`.
  };

  Source source = Source::argument;
  std::uint32_t index = 0;
};

/// Something that must be true of a launch. A new meaning needs a new kind: a reader passes over a
/// variant with a kind that it does not know, but would only skip a new member.
struct Condition {
  enum class Kind : std::uint8_t {
    /// One launch of the driver's covers the whole range: it has no offset, every global size
    /// rounded up to whole threads' work is below 2^31, every dimension not `padded` is a multiple
    /// of the local size, and no buffer needs a `slice_offset`.
    whole_range,
    least_items,  ///< The range has at least `value` work-items.
  };

  Kind kind = Kind::whole_range;
  std::uint64_t value = 0;
};

/// One way to run a kernel: an entry point that the driver can launch. Unless it asks for a
/// `whole_range`, it covers any box of equal-sized groups out of any range, or in a child the
/// regions in a child table. Drivers are never given a global offset.
struct Variant {
  bool requires_whole_range() const {
    return std::ranges::count(conditions, Condition::Kind::whole_range, &Condition::kind) > 0;
  }

  /// The smallest range that it may run.
  std::uint64_t least_items() const {
    const auto found =
        std::ranges::find(conditions, Condition::Kind::least_items, &Condition::kind);
    return found != conditions.end() ? found->value : 0;
  }

  std::uint32_t unit = 0;  ///< An index into `Module::units`.
  std::string symbol;
  std::vector<Condition> conditions;  ///< It may run a launch that meets them all.
  /// Dimensions in which the launch may be rounded up: the entry point drops the extra threads.
  std::array<bool, 3> padded{};
  /// A thread does this many work-items, so that many times fewer groups (rounded up) are
  /// launched in dimension 0. More than one needs a `whole_range`.
  std::uint32_t items_per_thread = 1;
  /// It waits for the kernel before it by itself, so the driver need not, which saves time.
  bool may_start_early = false;
  std::vector<Slot> slots;
  std::vector<Slot> row;  ///< What it reads from its row of a child table.
};

/// A variant that the optimiser has made for a `Specialization`, whose facts are its conditions. It
/// covers a whole range. No .kbin file holds one.
struct Rewrite {
  Variant variant;
  /// As `Variant::items_per_thread`, in dimension 1.
  std::uint32_t rows_per_thread = 1;
  /// It is launched with this local size, whatever the program gave. Zeros: with the launch's.
  std::array<std::uint32_t, 3> group_size{};
  std::string summary;  ///< What sets it apart, for the user.
};

struct Kernel {
  Signature signature;
  /// Fastest first. The last has no conditions, and is the only one of a child.
  std::vector<Variant> variants;
  /// It can tell how work-items are grouped, so a local size chosen for it must divide the range.
  bool observes_groups = false;
  /// The most work-items that a group may have for Koine's own reasons; 0 if there is no such
  /// limit.
  std::uint32_t largest_group = 0;
  /// Bytes of the `local` variables that it declares.
  std::uint64_t local_size = 0;
  /// How many of those lie at the start of the dynamic local block, before the `local` arguments.
  /// The block is aligned to 128 bytes.
  std::uint64_t dynamic_local_size = 0;
  std::uint32_t payload_words = 0;  ///< Of a request for a child.
  bool has_loops = false;           ///< So even a small range may take long.
  /// It needs full sub-groups, so every group's size must be a multiple of this.
  std::uint32_t group_multiple = 1;
};

struct Template {
  KernelTemplate description;
  std::uint32_t unit = 0;  ///< The unit of source that defines it.
};

/// Emitted text has this name only if it holds the user's own assembly, or calls of a vendor's own
/// functions. If a vendor's compiler then rejects it, the fault may well be the user's.
inline constexpr std::string_view vendor_code_mark = "koine_vendor_code_";

/// One `printf` call. Its record in the report buffer is its format's number plus one, then a word
/// for each lane of each argument. Integers are extended by their own sign, floating-point values
/// are doubles, pointers are addresses, and a string is an index into `Module::strings`.
struct PrintFormat {
  std::string text;
  std::vector<std::uint32_t> lanes;  ///< Of each argument; they have been checked against `text`.
};

/// How a program tests itself as it runs.
struct Checks {
  struct Site {
    enum class Kind : std::uint8_t { assertion, read, write };

    Kind kind = Kind::assertion;
    std::uint32_t file = 0;  ///< An index into `Module::strings`, as is the next.
    std::uint32_t text = 0;  ///< An assertion's condition, or the built-in that makes the access.
    std::uint32_t line = 0;
  };

  /// An argument or a variable.
  struct Object {
    std::string name;
    std::uint64_t element_size = 1;
  };

  bool of_bounds = false;
  std::vector<Site> sites;
  std::vector<Object> objects;
};

/// A file that the build read or looked for.
struct Dependency {
  enum class Kind : std::uint8_t {
    contents,   ///< An include; `identity` is the hash of its bytes.
    absent,     ///< A file or a folder that the search for an include did not find.
    tool,       ///< A vendor's compiler; `identity` is its `file_identity`.
    folder,     ///< A folder where the search looked for a file.
    no_folder,  ///< A file where it looked for a folder.
  };

  Kind kind = Kind::contents;
  std::string path;
  std::string identity;

  bool operator==(const Dependency&) const = default;
};

struct InitialBytes {
  std::uint64_t offset = 0;
  std::string bytes;
};

/// What a driver loads in one piece. Units share nothing but the program's variables.
struct CodeUnit {
  enum class Format : std::uint8_t { opencl_c, cpp, ptx, cubin, amd_code_object, driver_binary };

  Format format = Format::opencl_c;
  std::string code;
  /// Its entry points in `Module::pieces`, while it has yet to be built and so has no code.
  std::vector<std::uint32_t> pieces;
};

/// One definition in the emitted text.
struct Piece {
  std::string text;
  std::string line_directive;       ///< It goes in front if the piece before is left out.
  std::vector<std::uint32_t> uses;  ///< Earlier pieces.
};

struct Module {
  std::string target;
  std::vector<CodeUnit> units;
  /// The emitted text, until the units are built. Each needs the first piece and the last.
  std::vector<Piece> pieces;
  std::string driver_options;  ///< For a driver that compiles the units itself.
  /// Of the compiler that builds the units, such as 1300 for NVRTC 13.0; 1 if the driver does, and
  /// 0 if it is not known.
  std::uint32_t vendor_version = 0;
  std::vector<Kernel> kernels;
  std::vector<Template> templates;
  /// The blocks that kernels enqueue. Their only parameters are pointers to local memory.
  std::vector<Kernel> children;
  std::vector<std::uint32_t> samplers;  ///< The flags of the constant samplers that have a texture.
  std::vector<PrintFormat> print_formats;
  std::vector<std::string> strings;
  Checks checks;
  /// Bytes of the program-scope variables. The runtime allocates them once for the program, zeroes
  /// them, writes `initial_bytes` and, if `initializer` names a function, runs that on one
  /// work-item with the buffer as its only parameter.
  std::uint64_t variables_size = 0;
  std::vector<InitialBytes> initial_bytes;
  std::string initializer;
  std::uint32_t initializer_unit = 0;
  std::string warnings;
  std::vector<Dependency> dependencies;
  /// These two take the place of `kernels` in the answer to a `Specialization`. The most rewritten
  /// comes first. An obstacle says what stopped a better one, and at which line.
  std::vector<Rewrite> rewrites;
  std::vector<std::string> obstacles;
};

}  // namespace koine::module
