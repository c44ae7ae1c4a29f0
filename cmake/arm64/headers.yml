# Libraries of which the build takes only headers, so that their x86-64 packages serve arm64 too.
channels: [conda-forge, nodefaults]
dependencies:
  - cli11 >=2.4
  - cpp-httplib 0.43.*
  - jwt-cpp >=0.7
  - onnxruntime-cpp 1.24.*
