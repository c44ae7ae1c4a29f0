# Stops at once on a system that the build does not support, and otherwise sets $architecture.
# It comes before everything else, so it keeps to what macOS' old bash knows.
# shellcheck shell=bash

unsupported() {
  printf '%s\n' "Error: ./run needs 64-bit Linux (x86-64 or arm64) with glibc 2.34 or later, and $1." \
    'Use the container image instead: "docker build -t gramps-mcp ." See docs/installing.md.' >&2
  exit 1
}

[[ $(uname -s) == Linux ]] || unsupported "this is $(uname -s)"
# shellcheck disable=SC2034 # ./run uses it.
case $(uname -m) in
  x86_64) architecture=amd64 ;;
  aarch64 | arm64) architecture=arm64 ;;
  *) unsupported "this is $(uname -m)" ;;
esac
# Raspberry Pi OS can run 32-bit programs on a 64-bit kernel.
[[ $(getconf LONG_BIT 2>/dev/null) != 32 ]] || unsupported "this system is 32-bit"
glibc=$(getconf GNU_LIBC_VERSION 2>/dev/null) || unsupported "this system has another C library"
printf '%s\n' 'glibc 2.34' "$glibc" | sort --version-sort --check=quiet || unsupported "this has $glibc"
