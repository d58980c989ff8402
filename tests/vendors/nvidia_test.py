"""nvidia_test.py KOINE narrow|packed|merged|maxwell: what NVIDIA's compilers make of Koine's code."""

import ctypes
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

NARROW = """
short positive(short x) { return x > 0 ? x : 0; }
kernel void k(global short* s, global uchar4* v, global char* c, global int* out) {
  const int promoted = s[0];
  out[0] = positive(s[1]) == 0;
  out[1] = (promoted < 5 ? promoted : 5) == 0;
  s[2] = max(s[3] >> 1, (int)s[4]);
  if (c[0] > c[1]) c[2] = c[0]; else c[2] = c[1];
  v[0] = v[1] < v[2] ? v[1] : v[2];
  v[3] = convert_uchar4(clamp(convert_int4(v[4]), 3, 200));
  c[3] = convert_char_sat(s[5]);
  v[5] = add_sat(v[6], v[7]);
}
"""

PACKED = """
int mixed(char4 a, char4 b) { return as_int(a) * as_int(b) + 1; }
kernel void k(global int* data, int rounds) {
  char4 x = as_char4(data[0]), y = as_char4(data[1]);
  for (int i = 0; i < rounds; ++i) {
    x = as_char4(mixed(y, x));
    y = as_char4(mixed(x, y));
  }
  data[get_global_id(0)] = as_int(y);
}
"""

MERGED = """
kernel void k(global const int* restrict choice, global int* data, global int* restrict out) {
  local int tile[4];
  size_t me = get_local_id(0);
  int own = 12345, c = choice[me];
  tile[me] = data[me];
  int* chosen = c == 0 ? (int*)&data[me] : c == 1 ? (int*)&tile[me] : (int*)&own;
  *chosen += 1000;
  out[3 * me] = tile[me];
  out[3 * me + 1] = own;

  tile[me] = me;
  own = me + 100;
  int *front = &tile[me], *back = &own;
  if (c == 1) front = &own, back = &tile[me];
  for (int pass = 0; pass <= (c & 2); ++pass) {
    *back = *front + 1;
    int* other = front;
    front = back, back = other;
  }
  out[3 * me + 2] = *front;
}
"""

# Each stores in `a[i]`, and gives `x` a value from `a[j]` or from `b`.
MERGING_LOADS = [
    "x = c ? a[j] : b[n];",
    "x = a[j]; if (c) x = b[n];",
    "if (c) x += b[n]; else x += a[j];",
    "int t; if (c) { t = b[n]; x = t * 3; } else { t = a[j]; x = t * 3; }",
    "if (c) a[n] = b[n]; else a[n] = a[j];",
    "x = either(c, a + j, b + n);",
    "if (c) fetch(&x, a + j); else fetch(&x, b + n);",
    "switch (c) { case 1: x = b[n]; break; case 7: x = a[j]; break; default: x = b[j]; }",
    'x = b[j]; _Pragma("unroll 1") for (int k = 0; k < n; ++k) { out[k] = x; x = a[j + k]; }',
    "x = c ? a[j] : table[n];",
]

AROUND_MERGING_LOADS = """
int either(int c, global const int* p, global const int* q) { if (c) return *p; return *q; }
void fetch(int* to, global const int* from) { *to = *from; }
kernel void k(global int* restrict a, global const int* restrict b, global int* restrict out,
              constant int* table, int c, int j, int n) {
  int i = get_global_id(0), x = n;
  a[i] = 5;
  %s
  out[i] = x;
}
"""

MAXWELL = """
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global half* h, global atomic_double* sum) {
  h[0] = fma(h[1], h[2], h[3]) + (h[4] - h[5]) / 2;
  h[6] = h[7] * h[8];
  atomic_fetch_add_explicit(sum, 1.0, memory_order_relaxed);
}
"""

# NVIDIA's OpenCL compiler is part of its driver, so NVRTC stands in: it has the same assembler.
OPENCL_AS_CUDA = """
#define kernel extern "C" __global__
#define get_local_id(d) threadIdx.x
#define get_local_size(d) blockDim.x
#define get_group_id(d) blockIdx.x
#define convert_float (float)
#define as_double __longlong_as_double
#define as_ulong __double_as_longlong
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long long ulong;
"""


def koine(source, *words):
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "k.cl").write_text(source)
        command = [sys.argv[1], words[0], "k.cl", *words[1:]]
        output = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout
        return (Path(folder) / "k.kbin").read_bytes() if "-o" in words else output


def compiles_for_sm_52(text, *options):
    folder = Path(os.environ["KOINE_NVRTC_LIBRARY"]).parent
    for builtins in folder.glob("libnvrtc-builtins.so*"):
        ctypes.CDLL(str(builtins))
    nvrtc = ctypes.CDLL(os.environ["KOINE_NVRTC_LIBRARY"])
    program = ctypes.c_void_p()
    assert nvrtc.nvrtcCreateProgram(ctypes.byref(program), text, b"k.cu", 0, None, None) == 0
    words = [b"-arch=sm_52", b"-default-device", *options]
    array = (ctypes.c_char_p * len(words))(*words)
    return nvrtc.nvrtcCompileProgram(program, len(words), array) == 0


def narrow():
    """No 16-bit minimum or maximum reaches an assembler that miscompiles them."""
    extremum = re.compile(rb"\b(min|max)[.][su]16\b")
    assert not extremum.search(koine(NARROW, "compile", "--target=cuda:compute_90", "-o", "k.kbin"))


def packed():
    """Four bytes that are used only as a word are never taken apart."""
    code = koine(PACKED, "compile", "--target=cuda:compute_90", "-o", "k.kbin")
    assert b"mad.lo.s32" in code and not re.search(rb"\bprmt|\bbfi|[.][su](8|16)\b", code)


def merged():
    """A variable that may have been written through a chosen pointer is read again."""
    code = koine(MERGED, "compile", "--target=cuda:compute_90", "-o", "k.kbin")
    stale = re.compile(rb"mov[.]\w+\s+(%r\d+), 12345;\s*st[.]global[.]\w+\s+\[[^]]*\], \1;")
    assert b"12345" in code and not stale.search(code)

    # Nor does a buffer that is written come through the read-only cache.
    for statement in MERGING_LOADS:
        source = AROUND_MERGING_LOADS % statement
        code = koine(source, "compile", "--target=cuda:compute_90", "-o", "k.kbin")
        assert re.search(rb"ld[.]global[.][ub]32", code), statement


def maxwell():
    """What Koine gives NVIDIA's OpenCL before sm_60 has only that GPU's instructions."""
    text = koine(MAXWELL, "translate", "--target=opencl:nvidia")
    text = OPENCL_AS_CUDA.encode() + re.sub(rb"\b(global|local) ", b"", text)
    assert compiles_for_sm_52(text, b"-DKOINE_BEFORE_SM_60")
    assert not compiles_for_sm_52(text)


{"narrow": narrow, "packed": packed, "merged": merged, "maxwell": maxwell}[sys.argv[2]]()
