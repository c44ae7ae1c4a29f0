# Installing the compilers, and building with them.
# shellcheck shell=bash disable=SC2154 # common.sh and platform.sh set the variables.

# link_environment PREFIX LINK BUILD_DIRECTORY: what another environment built is removed.
link_environment() {
  [[ $(readlink "$2") != "$1" ]] || return 0
  ln -sfn "$1" "$2"
  rm -rf "$3"
}

# install_arm64_tools BUILD_DIRECTORY: on arm64 itself, and on x86-64 to build for it.
install_arm64_tools() {
  local part prefix
  mkdir -p .arm64
  for part in tools: libraries:linux-aarch64 headers:linux-64; do
    prefix=$(install_environment "arm64-${part%:*}" "cmake/arm64/${part%:*}.yml" \
      "the ${part%:*} for arm64" "${part#*:}")
    link_environment "$prefix" ".arm64/${part%:*}" "$1"
  done
}

install_tools() {
  local prefix=.arm64/tools
  if [[ $architecture == arm64 ]]; then
    install_arm64_tools build
  else
    prefix=$(install_environment env environment.yml "the compiler and libraries (2.5 GB, about a minute)")
  fi
  link_environment "$prefix" .tools build
  export PATH=$root/.tools/bin:$PATH
}

# configure PRESET DIRECTORY
configure() {
  local preset=$1
  if [[ $architecture == amd64 && $preset == arm64 ]]; then
    install_arm64_tools "$2"
    export PATH=$root/.arm64/tools/bin:$PATH
  else
    install_tools
  fi
  [[ $architecture == amd64 ]] || preset=arm64
  [[ ! -e $2/build.ninja ]] || return 0
  say "Building; the first time takes about ten minutes on two cores"
  cmake --preset "$preset" -B "$2" --log-level=WARNING >/dev/null
}

# exec_ninja DIRECTORY TARGET...: replaces the shell, so that a signal to it stops the build.
# A compiler takes up to 1.5 GB, and a Raspberry Pi has more cores than memory for them.
exec_ninja() {
  local jobs
  jobs=$(awk -v most=$(($(nproc) + 1)) \
    '/^MemTotal/ { n = int($2 / 1500000); print (n < 1 ? 1 : n > most ? most : n) }' /proc/meminfo)
  exec flock --no-fork "$1" ninja -j "$jobs" -C "$@" >&2
}

# compile PRESET DIRECTORY TARGET...
compile() {
  configure "$1" "$2"
  (exec_ninja "${@:2}")
}

build() { compile release build gramps-mcp "$@"; }
