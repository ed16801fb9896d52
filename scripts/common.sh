# shellcheck shell=bash
# Shared by the scripts: finding hardware and compilers, and installing what is missing.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
[[ -d /usr/local/cuda/bin ]] && PATH=$PATH:/usr/local/cuda/bin
[[ -d /opt/rocm/bin ]] && PATH=$PATH:/opt/rocm/bin

# Progress goes to standard error, so that standard output holds only results.
say() { echo "weft: $*" >&2; }
die() { say "$@" && exit 1; }

has_command() { command -v "$1" >/dev/null; }
has_header() { echo "#if !__has_include(<$1>)
#error
#endif" | "${CXX:-c++}" -x c++ -E - >/dev/null 2>&1; }

# Whether what a Debian package provides is here, however it was installed.
provided() {
  case $1 in
    g++) has_command "${CXX:-c++}" ;;
    ninja-build) has_command ninja ;;
    libgtest-dev) has_header gtest/gtest.h ;;
    libboost-context-dev) has_header boost/context/fiber.hpp && compgen -G '/usr/*/*/cmake/boost_context-*' >/dev/null ;;
    librange-v3-dev) has_header range/v3/version.hpp ;;
    libopenmpi-dev) has_command mpicxx ;;
    openmpi-bin) has_command mpiexec ;;
    libamdhip64-dev | rocm-device-libs) [[ -d /opt/rocm ]] || dpkg -s "$1" >/dev/null 2>&1 ;;
    librocprim-dev) [[ -d /opt/rocm/include/rocprim ]] || has_header rocprim/rocprim_version.hpp ;;
    lib* | clang-tools-*) dpkg -s "$1" >/dev/null 2>&1 ;;
    *) has_command "$1" ;;
  esac
}

missing_of() {
  local package
  for package; do provided "$package" || echo "$package"; done
}

as_root=()
((EUID == 0)) || as_root=(sudo)

update_package_lists() {
  "${as_root[@]}" timeout 120 apt-get -qq -o Acquire::Retries=0 -o APT::Update::Error-Mode=any update >&2
}

# Installs those of the packages that are missing and that it can, and says so first.
try_install() {
  local missing package
  mapfile -t missing < <(missing_of "$@")
  ((${#missing[@]})) && has_command apt-get || return 0
  say "installing ${missing[*]} with apt-get"
  update_package_lists || say "the package lists could not be updated"
  local install=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -y -o Acquire::Retries=0 install --no-install-recommends)
  "${install[@]}" "${missing[@]}" >&2 && return
  for package in "${missing[@]}"; do "${install[@]}" "$package" >/dev/null 2>&1 || true; done
}

require() {
  try_install "$@"
  local missing
  missing=$(missing_of "$@" | xargs)
  [[ -z $missing ]] || die "please install these, as Debian names them, and run this again: $missing"
}

# The compute capabilities of the NVIDIA GPUs here, as CMake lists them; nothing if there is none.
nvidia_architectures() {
  nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | grep -E '^[0-9]+\.[0-9]+$' | tr -d . |
    sort -u | paste -sd ';' || true
}

# The architectures of the AMD GPUs here, likewise.
amd_architectures() {
  [[ -e /dev/kfd ]] || return 0
  rocm_agent_enumerator 2>/dev/null | grep -E '^gfx[0-9a-f]+$' | grep -v gfx000 | sort -u | paste -sd ';' || true
}

# shellcheck disable=SC2034 # for the scripts that source this
hip_packages=(hipcc libamdhip64-dev librocprim-dev rocm-device-libs)

# GCC's OpenMP runtime hides its synchronisation from ThreadSanitizer.
# shellcheck disable=SC2034 # likewise
thread_sanitizer=(clang-19 libomp-19-dev libclang-rt-19-dev)

# unpacked PACKAGE: prints the folder that holds a Debian package's files, after downloading it if need be. Thrust and
# rocThrust are never installed, since each would land on the default include path.
unpacked() {
  local folder=$root/build/packages/$1
  if [[ ! -d $folder/usr ]]; then
    has_command apt-get || return 1
    say "downloading $1 with apt-get"
    mkdir -p "$folder"
    (cd "$folder" && { apt-get download "$1" &>/dev/null || { update_package_lists && quietly apt-get download "$1"; }; } &&
      dpkg-deb -x ./*.deb .) || return 1
  fi
  echo "$folder/usr"
}

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || { echo "$output" >&2 && return 1; }
}

# build_program BACKEND TARGET [CMAKE_OPTION...]: an optimised build in build/release-BACKEND.
build_program() {
  local backend=$1 target=$2 options=()
  shift 2
  [[ $backend == cuda ]] && options=("-DCMAKE_CUDA_ARCHITECTURES=$(nvidia_architectures)")
  [[ $backend == hip ]] && options=(-DCMAKE_CXX_COMPILER=hipcc "-DGPU_TARGETS=$(amd_architectures)")
  say "building $target for the $backend back end"
  quietly cmake -S "$root" -B "$root/build/release-$backend" -G Ninja "-DWEFT_BACKEND=$backend" "${options[@]}" "$@"
  quietly cmake --build "$root/build/release-$backend" -j "$jobs" --target "$target"
}
