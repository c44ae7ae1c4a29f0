# Shared by ./run and the Gramps launcher.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/gramps-mcp
users_path=$PATH # Before the toolchain, whose Python has no pip, is put in front.

say() { printf '==> %s\n' "$*" >&2; }
die() { printf 'Error: %s\n' "$*" >&2; exit 1; }
fingerprint() { cat "$@" | sha256sum | cut -c1-12; }

# create_environment FILE PREFIX: installs a conda environment with whatever is at hand.
create_environment() {
  local file=$1 prefix=$2
  rm -rf "$prefix"
  mkdir -p "$cache"
  if command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$prefix" --file "$file"
  elif command -v mamba >/dev/null; then
    mamba env create --yes --quiet --prefix "$prefix" --file "$file"
  elif command -v conda >/dev/null; then
    conda env create --yes --quiet --prefix "$prefix" --file "$file"
  else
    python3 -m pip --version >/dev/null 2>&1 ||
      die "install micromamba, mamba, conda, or Python 3 with pip, then run this again."
    python3 -m pip install --quiet --upgrade --target "$cache/rattler" 'py-rattler==0.30.*' pyyaml
    PYTHONPATH=$cache/rattler python3 "$root/scripts/create_environment.py" "$file" "$prefix"
  fi >&2
}

# install_environment NAME FILE WHAT [PLATFORM]: installs a conda environment once, and prints its
# place. PLATFORM is conda's name for another system than this one.
install_environment() {
  local prefix
  prefix=$cache/$1-$(fingerprint "$2")
  if [[ ! -e $prefix/.installed ]]; then
    say "Installing $3 into $prefix (once)"
    (
      # The solver cannot ask another system for its glibc.
      [[ -z ${4:-} ]] || export CONDA_SUBDIR=$4 CONDA_OVERRIDE_GLIBC=2.34
      create_environment "$2" "$prefix"
    ) || exit
    touch "$prefix/.installed"
  fi
  printf '%s\n' "$prefix"
}

# in_background LOG COMMAND...: starts a process that ends when this script does.
in_background() {
  local log=$1
  shift
  "$@" >"$log" 2>&1 &
}

has_gigabyte_free() { [[ -w $1 ]] && (($(df -Pk "$1" | awk 'NR == 2 { print $4 }') > 1000000)); }

# use_scratch [--on-disk]: makes $scratch. On any exit it is removed, and background jobs are ended.
# It is in memory if there is room: Gramps syncs its files some fifty times for one write, which on a
# disk takes most of the write's time.
use_scratch() {
  if [[ ${1:-} != --on-disk ]] && has_gigabyte_free /dev/shm; then
    scratch=$(mktemp -d -p /dev/shm)
  else
    scratch=$(mktemp -d)
  fi
  # shellcheck disable=SC2046 # One word for each process id.
  trap 'kill $(jobs -p) 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT
  trap 'exit 130' INT
  trap 'exit 143' TERM
}

# await PID LOG COMMAND...: waits until COMMAND succeeds, or shows LOG if process PID ends first.
await() {
  local pid=$1 log=$2
  shift 2
  until "$@"; do
    kill -0 "$pid" 2>/dev/null || { cat "$log" >&2; die "a process ended while starting."; }
    sleep 0.2
  done
}

# start_gramps VERSION ARGUMENTS...: starts a Gramps Web API in the background.
declare -gA gramps_pid
start_gramps() {
  local version=$1
  shift
  PATH=$users_path GRAMPS_WEB_VERSION=$version "$root/deploy/demo/gramps-web" --install
  in_background "$scratch/gramps-$version.log" \
    env GRAMPS_WEB_VERSION="$version" "$root/deploy/demo/gramps-web" "$scratch/$version" "$@"
  gramps_pid[$version]=$!
}

# gramps_url VERSION: waits for that Gramps and prints its address.
gramps_url() {
  await "${gramps_pid[$1]}" "$scratch/gramps-$1.log" test -s "$scratch/$1/url"
  cat "$scratch/$1/url"
}
