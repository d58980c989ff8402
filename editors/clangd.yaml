# clangd's settings for Koine's kernels. Copy this to `.clangd` in your project's top folder, or
# append it to the one that is there.
---
If:
  PathMatch: .*\.clh?
CompileFlags:
  # Else a kernel would get the flags of the C++ beside it.
  CompilationDatabase: None
  Add:
    - -xcl
    - -cl-std=CL3.0
    - --target=spir64
    # Only the full header's built-ins can be completed.
    - -cl-no-stdinc
    - -Xclang
    - -finclude-default-header
    - -D__KOINE__=1
    - -D__OPENCL_VERSION__=300
    # clangd 14 lacks it.
    - -D__opencl_c_work_group_collective_functions=1
    - -Dassert(condition)=((void)(condition))
    - -fgnu-keywords
    - -Wno-macro-redefined
    - -Wno-error=implicit-int
    - -Wno-error=int-conversion
    - -Wno-error=incompatible-pointer-types
    - -Wno-error=return-mismatch
Diagnostics:
  UnusedIncludes: None
  ClangTidy:
    Remove: "*"
