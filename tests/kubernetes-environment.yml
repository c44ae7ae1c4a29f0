# What the tests of deployment need. `./run test` installs it apart from the toolchain.
channels: [conda-forge, nodefaults]
dependencies:
  - etcd
  - kubernetes-server
  - kubernetes-client
  - kubernetes-helm
  - actionlint
  - docker-compose
  - uv
