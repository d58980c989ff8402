// The command line's grammar and exit statuses.

#include "cli/command.hpp"

#include <CLI/CLI.hpp>
#include <cmath>
#include <ostream>

#include "cli/subcommands.hpp"
#include "support/formatted.hpp"
#include "support/text.hpp"

namespace koine::cli {
namespace {

constexpr int failure_status = 1;
constexpr int usage_status = 2;

constexpr const char* run_footer = R"(The type of each --arg comes from the kernel's signature:
  NAME=3  NAME=1.5,2,3    a scalar, vector or struct, or a buffer of these numbers
  NAME=zeros:N            a buffer of N elements; N may be a shape, such as 480x640
  NAME=iota:N             0, 1, 2...
  NAME=random:N           floats in [0, 1) or integers of any value, the same on every machine
  NAME=@data.npy          a buffer from a NumPy file
  NAME=local:N            N elements of local memory
  NAME=null               a null pointer
  NAME=image:WxH:FORMAT   a zeroed image; FORMAT is such as rgba_unorm8 or r_float32
  NAME=@FILE[:FORMAT]     an image from a PNG or NumPy file; :exact after either filters in software
  NAME=sampler:WORD,...   normalized; linear; none, clamp, repeat or mirrored_repeat
  NAME=pipe:N             an empty pipe of N packets; given as a buffer is, it starts full

Example:
  koine run saxpy.cl --global 3 --arg a=2 --arg x=1,2,3 --arg y=iota:3 --print y)";

constexpr const char* tune_footer =
    R"(Arguments are as for `koine run`. Sizes may multiply and divide by the macros that are tried.
The best variant's flags go to standard output, and are remembered for the device.

Example:
  koine tune scale.cl --try PER_ITEM=1,2,4 --global 1048576/PER_ITEM --arg x=random:1048576)";

/// An option that takes one word each time that it is given.
void add_repeated(CLI::App& command, const char* name, std::vector<std::string>& values,
                  const char* type, const char* help) {
  command.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
}

void add_single(CLI::App& command, const char* name, std::string& value, const char* type,
                const char* help) {
  command.add_option(name, value, help)->type_name(type);
}

void add_source_options(CLI::App& command, Invocation& invocation, const char* files = "FILE.cl") {
  command.add_option("file", invocation.file, "The kernels")->type_name(files)->required();
  add_repeated(command, "-D", invocation.macros, "NAME[=VALUE]", "Define a macro");
  add_repeated(command, "-I", invocation.include_folders, "FOLDER", "Look for includes here");
  add_single(command, "--std", invocation.standard, "CL1.0..CL3.0|CLC++2021",
             "Language; by default C++ for a .clcpp file, else 1.2 if it parses as that, else 3.0");
  add_single(command, "--options", invocation.more_options, "TEXT",
             "More build options, as in --options=\"-cl-fast-relaxed-math -w\"");
  command.add_flag("-g", invocation.debug_info, "Build for a debugger (or KOINE_DEBUG=1)");
}

void add_instance_option(CLI::App& command, Invocation& invocation) {
  add_repeated(command, "--kernel", invocation.instances, "'NAME<ARGUMENTS>'",
               "Build this instance of a kernel template too");
}

void add_check_option(CLI::App& command, Invocation& invocation,
                      const std::vector<std::string>& checks, const char* help) {
  command.add_option("--check", invocation.checks, help)
      ->type_name(joined(checks, ","))
      ->allow_extra_args(false)
      ->delimiter(',')
      ->transform(CLI::IsMember{checks, CLI::ignore_case}.description(""));
}

void add_trace_option(CLI::App& command, Invocation& invocation) {
  add_single(command, "--trace", invocation.trace, "FILE.json",
             "Write a timeline that Perfetto opens (or KOINE_TRACE)");
}

void add_backend_option(CLI::App& command, Invocation& invocation) {
  add_single(command, "--backend", invocation.backend, "NAME",
             "opencl, cuda or hip (or KOINE_BACKEND)");
}

void add_device_options(CLI::App& command, Invocation& invocation) {
  add_backend_option(command, invocation);
  add_single(command, "--device", invocation.device, "NUMBER|NAME",
             "A number within the back end, part of a name, or local-rank (or KOINE_DEVICE)");
}

/// A kernel, its device, its range and its arguments.
void add_launch_options(CLI::App& run, Invocation& invocation, const char* files = "FILE.cl") {
  add_source_options(run, invocation, files);
  add_device_options(run, invocation);
  add_single(run, "--kernel", invocation.kernel, "NAME",
             "Needed if the file has several, or for a template: 'axpy<double>'");
  run.add_option("--global", invocation.global, "Work-items")->type_name("X[,Y[,Z]]")->required();
  add_single(run, "--local", invocation.local, "X[,Y[,Z]]", "Work-items a group; else chosen");
  add_single(run, "--offset", invocation.offset, "X[,Y[,Z]]", "The first global id");
  add_repeated(run, "--arg", invocation.arguments, "NAME=VALUE", "One for each parameter");
}

void add_output_options(CLI::App& run, Invocation& invocation) {
  add_repeated(run, "--print", invocation.prints, "NAME",
               "Print a buffer, image or pipe afterwards");
  add_repeated(run, "--save", invocation.saves, "NAME=FILE.npy",
               "Save one afterwards; an image also as .png");
}

/// When two floating-point results are the same.
std::array<CLI::Option*, 2> add_tolerance_options(CLI::App& command, Invocation& invocation,
                                                  double usual) {
  const auto set_tolerance = [&invocation](double fraction) {
    if (!std::isfinite(fraction) || fraction < 0) {
      throw UsageError{"--tolerance is a fraction, such as 1e-4, and not negative"};
    }
    invocation.tolerance = fraction;
  };
  return {
      command
          .add_option("--ulps", invocation.allowed_ulps,
                      "Floats this many steps apart are the same")
          ->type_name("N")
          ->check(CLI::Range{0, INT32_MAX}.description("")),
      command
          .add_option_function<double>(
              "--tolerance", set_tolerance,
              formatted("So are those within this fraction of their size; {} by default", usual))
          ->type_name("F")};
}

void add_run_options(CLI::App& run, Invocation& invocation) {
  add_launch_options(run, invocation, "FILE.cl|FILE.kbin");
  add_output_options(run, invocation);
  add_check_option(run, invocation, {"bounds", "races"},
                   "Report accesses out of bounds, or data races (or KOINE_CHECK)");
  add_trace_option(run, invocation);
  CLI::Option* compare = run.add_flag("--compare", invocation.compare,
                                      "Run on every device, and show where the outputs differ");
  for (CLI::Option* option : add_tolerance_options(run, invocation, 0)) option->needs(compare);
  run.footer(run_footer);
}

void add_debug_options(CLI::App& debug, Invocation& invocation) {
  add_launch_options(debug, invocation);
  add_output_options(debug, invocation);
  add_repeated(debug, "--break", invocation.breakpoints, "[FILE:]LINE",
               "Where to stop, as gdb takes it; else at the start of the kernel");
  add_repeated(debug, "--gdb", invocation.debugger_commands, "COMMAND",
               "Run these commands once stopped, then leave");
  debug.footer("Arguments are as for `koine run`. The kernel runs on the CPU.");
}

void add_compile_options(CLI::App& compile, Invocation& invocation, const char* target_help) {
  add_source_options(compile, invocation);
  add_instance_option(compile, invocation);
  add_repeated(compile, "--target", invocation.targets, "TARGET", target_help);
  compile.add_option("-o,--output", invocation.output, "The file to write")
      ->type_name("FILE.kbin")
      ->required();
  compile.add_flag("--keep-source", invocation.keep_source,
                   "Keep the source too, for other targets and for checks");
  add_check_option(compile, invocation, {"bounds"}, "Compile the checks in");
  add_single(compile, "--header", invocation.header, "FILE.hpp",
             "Also write C++ that declares the kernels with their types");
  add_single(compile, "--embed", invocation.embedding, "FILE.cpp",
             "Also write C++ that holds the .kbin, for that header");
  add_single(compile, "--namespace", invocation.outer_namespace, "NAME",
             "Put what those two declare in this namespace");
  add_single(compile, "--depfile", invocation.depfile, "FILE.d",
             "Also write a Makefile's rule that lists the includes");
}

void add_exec_options(CLI::App& exec, Invocation& invocation) {
  add_device_options(exec, invocation);
  add_check_option(exec, invocation, {"bounds", "races"},
                   "Report accesses out of bounds, or data races (or KOINE_CHECK)");
  add_trace_option(exec, invocation);
  exec.add_flag("--explain", invocation.explain,
                "Print why each call that fails does (or KOINE_EXPLAIN)");
  exec.add_flag("--exact-images", invocation.exact_images,
                "Filter images in software, as on every device (or KOINE_EXACT_IMAGES)");
  exec.add_option("program", invocation.command, "After --, a program and its arguments")
      ->type_name("WORD")
      ->required();
  exec.positionals_at_end();
}

void add_tune_options(CLI::App& tune, Invocation& invocation) {
  add_launch_options(tune, invocation);
  add_repeated(tune, "--try", invocation.tried_macros, "NAME=A,B...", "A macro's values");
  add_repeated(tune, "--try-local", invocation.tried_local_sizes, "X[,Y[,Z]]",
               "A local size; else the usual ones, unless --local or the kernel gives one");
  add_tolerance_options(tune, invocation, Search{}.tolerance);
  add_single(tune, "--label", invocation.label, "TEXT", "Remember the result apart from others");
  tune.footer(tune_footer);
}

void add_subcommands(CLI::App& app, Invocation& invocation, const Streams& streams) {
  const auto add = [&](const char* name, auto* action, const char* help) -> CLI::App& {
    return *app.add_subcommand(name, help)->callback([&, action] { action(invocation, streams); });
  };
  constexpr const char* target_help = "A profile such as cuda:sm_90, hip:gfx90a or opencl:nvidia";

  CLI::App& devices = add("devices", list_devices, "List the devices and what they offer");
  add_backend_option(devices, invocation);
  devices.add_flag("--json", invocation.json, "Write JSON");

  CLI::App& doctor = add("doctor", diagnose_machine, "Find out why a device is missing or fails");
  add_backend_option(doctor, invocation);
  // How it runs itself for each driver, so that one which crashes takes no other with it.
  doctor.add_flag("--in-process", invocation.in_process)->group("");

  CLI::App& check = add("check", check_source, "Report a source's errors and warnings");
  add_source_options(check, invocation);
  add_instance_option(check, invocation);
  add_backend_option(check, invocation);
  add_repeated(check, "--target", invocation.targets, "TARGET",
               "Also run the vendor's compiler, for a profile such as cuda:sm_90");

  CLI::App& translate =
      add("translate", translate_source, "Show the code that a vendor's compiler is given");
  add_source_options(translate, invocation);
  add_instance_option(translate, invocation);
  add_backend_option(translate, invocation);
  add_repeated(translate, "--target", invocation.targets, "TARGET", target_help);

  add_compile_options(add("compile", compile_kernels, "Build a .kbin file, for any targets"),
                      invocation, target_help);

  CLI::App& inspect = add("inspect", inspect_binary, "List what a .kbin file holds");
  inspect.add_option("file", invocation.file, "The kernels")->type_name("FILE.kbin")->required();
  inspect.add_flag("--json", invocation.json, "Write JSON");

  add_run_options(add("run", run_kernel, "Run a kernel on data from the command line or files"),
                  invocation);

  add_debug_options(add("debug", debug_kernel, "Step through a kernel in gdb"), invocation);

  add_exec_options(add("exec", exec_program, "Run an OpenCL program with Koine as its platform"),
                   invocation);

  add_tune_options(add("tune", tune_kernel, "Find a kernel's fastest local size and macro values"),
                   invocation);

  add("cache", manage_cache, "Show the cache of built programs")
      .add_flag("--clear", invocation.clear, "Empty it first");
}

int report(std::ostream& err, const std::exception& error, int status) {
  err << "koine: " << error.what() << '\n';
  return status;
}

}  // namespace

int run_command(std::vector<std::string> words, std::ostream& out, std::ostream& err) {
  CLI::App app{"Runs one OpenCL C kernel on OpenCL, CUDA and HIP devices.", "koine"};
  app.set_version_flag("--version", "koine " + std::string{version()});
  app.require_subcommand(0, 1);
  // On Windows it would take a path that begins with a slash for an option.
  app.allow_windows_style_options(false);
  app.footer("Exit status: 0 success; 1 the kernel, data or device failed; 2 wrong usage.");
  Invocation invocation;
  const Streams streams{out, err};
  add_subcommands(app, invocation, streams);
  try {
    std::ranges::reverse(words);
    app.parse(words);
    if (app.get_subcommands().empty()) {
      err << app.help();
      return usage_status;
    }
    if (!out.flush()) throw DataError{"cannot write the results"};
    return 0;
  } catch (const CLI::ParseError& error) {
    return app.exit(error, out, err) == 0 ? 0 : usage_status;
  } catch (const UsageError& error) {
    return report(err, error, usage_status);
  } catch (const Error& error) {
    if (error.code() == Error::Code::invalid_options) return report(err, error, usage_status);
    if (error.code() != Error::Code::invalid_source && error.code() != Error::Code::failed_check)
      return report(err, error, failure_status);
    // Diagnostics begin with their position, for editors.
    err << error.what() << '\n';
    return failure_status;
  } catch (const std::bad_alloc&) {
    return report(err, DataError{"the host has no memory left"}, failure_status);
  } catch (const std::exception& error) {
    return report(err, error, failure_status);
  }
}

}  // namespace koine::cli
