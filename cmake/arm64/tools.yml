# The programs that build for arm64. They are installed for the machine at hand, arm64 or x86-64.
channels: [conda-forge, nodefaults]
dependencies:
  - clangxx 22.*
  - gxx_impl_linux-aarch64 14.*
  - sysroot_linux-aarch64 2.34.*
  - cmake >=3.29
  - ninja
  - ccache
  - mold
  - patchelf
  - python 3.12.*
  - wheel
  - libgrpc 1.78.* # For its code generators, which must match libraries.yml.
  - poppler
  - imagemagick
  - tesseract
