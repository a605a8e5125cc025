name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    container:
      image: debian:12
      # ThreadSanitizer turns address randomisation off, which Docker's own filter refuses.
      options: --init --security-opt seccomp=unconfined
    steps:
      - uses: actions/checkout@v4
      - run: tools/dev test
