# shellcheck shell=bash
# shellcheck disable=SC2034 # The scripts use these variables.
# What the scripts share. It moves to the repository's root.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# Builds in different folders then share the objects that they have in common.
export CCACHE_BASEDIR=$PWD

build_packages=(
  g++ cmake ninja-build ccache
  libclang-19-dev libclang-common-19-dev llvm-19-dev libzstd-dev zlib1g-dev
  libcli11-dev libfmt-dev libpng-dev libprotozero-dev libxxhash-dev nlohmann-json3-dev
  ocl-icd-opencl-dev pocl-opencl-icd
)
other_build_packages=(dpkg-dev file g++-aarch64-linux-gnu git pkg-config qemu-user)
lint_packages=(clang-format-19 clang-tidy-22 doxygen git jq python3-venv shellcheck)
cross_packages=(ccache cmake ninja-build llvm-19 libcli11-dev libfmt-dev libprotozero-dev
  libxxhash-dev nlohmann-json3-dev opencl-c-headers python3-pip)
tidy=(clang-tidy-22 --quiet --checks=-bugprone-suspicious-include --extra-arg=-w
  --extra-arg=-fno-caret-diagnostics)
# For builds that are only tested: unoptimised, and in the largest batches.
quick_build=(-DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-g1 -DKOINE_BATCH_SIZE=0)

say() { printf '\n== %s\n' "$*" >&2; }

fail() {
  printf '%s: %s\n' "$0" "$*" >&2
  exit 1
}

# Installs those of the given Debian packages that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    say "This is not Debian or Ubuntu, so nothing is installed. Koine needs the likes of: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]})) || return 0

  say "Installing ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "there is no sudo; as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq || say "Some package lists could not be updated; carrying on"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# install_from_conda_forge FOLDER PACKAGE...
install_from_conda_forge() {
  local folder=$1
  shift
  [[ -e $folder/complete ]] && return
  command -v micromamba >/dev/null || fail "micromamba is needed to install $*"
  say "Installing $* into $folder"
  rm -rf "$folder"
  micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$@"
  touch "$folder/complete"
}

zig=$PWD/.cache/zig/ziglang

# Zig has Clang in it, with the headers of Windows and macOS and a C++ library for them.
install_zig() {
  [[ -x $zig/zig ]] && return
  say "Installing Zig into ${zig%/*}"
  python3 -m pip install --quiet --no-deps --no-compile --target "${zig%/*}" ziglang==0.14.1
}

# make_cross_root FOLDER PLATFORM: what a cross build needs. That is libpng and zlib for a platform of
# conda-forge's, and a copy of this machine's libraries that are only headers, since /usr/include as
# a whole would bring its C library.
make_cross_root() {
  install_from_conda_forge "$1" --platform "$2" libpng zlib
  local file
  for file in include/{CL,CLI,doctest,fmt,hip,nlohmann,protozero,xxhash.h} \
    share/cmake/{CLI11,nlohmann_json} lib/cmake/doctest; do
    [[ -e /usr/$file ]] || continue
    mkdir -p "$1/${file%/*}"
    cp -rLpu "/usr/$file" "$1/${file%/*}"
  done
  # Its package does not find itself.
  find "$1" -name doctestTargets.cmake -exec sed -i "s|\"/usr\"|\"$1\"|" {} +
}

# configure FOLDER [CMAKE_OPTION]...: of CMake's progress it shows only Koine's own lines, which say
# what was left out. A folder made by plain CMake keeps its generator.
configure() {
  local folder=$1 generator=(-G Ninja)
  shift
  [[ -e $folder/CMakeCache.txt ]] && generator=()
  say "Configuring $folder"
  cmake "${generator[@]}" -B "$folder" "$@" | sed -n 's/^-- Koine: //p' >&2
}

# build FOLDER [TARGET]...
build() {
  local folder=$1
  shift
  say "Building $folder"
  cmake --build "$folder" --parallel "$(nproc)" ${1:+--target} "$@" >&2
}

declare -A background_jobs=()

# in_background NAME COMMAND...: it gets the processor time that the foreground leaves idle. What it
# writes is kept in build/logs until `await NAME`.
in_background() {
  mkdir -p build/logs
  # A process group of its own, so that all of it can be stopped.
  set -m
  (
    renice -n 5 -p $BASHPID >/dev/null
    "${@:2}"
  ) </dev/null >"build/logs/$1" 2>&1 &
  set +m
  background_jobs[$1]=$!
  trap stop_background_jobs EXIT
}

stop_background_jobs() {
  local job
  for job in "${background_jobs[@]}"; do kill -- "-$job" 2>/dev/null || true; done
}

# await NAME: shows what that job wrote, and gives its status.
await() {
  local status=0
  wait "${background_jobs[$1]}" || status=$?
  unset "background_jobs[$1]"
  cat "build/logs/$1"
  say "$1 has ended with status $status; $SECONDS seconds have passed"
  return "$status"
}
