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
      image: gcc:16
      # ThreadSanitizer turns address randomisation off, which Docker's own filter refuses.
      options: --init --security-opt seccomp=unconfined
    steps:
      - uses: actions/checkout@v6
      - uses: lukka/get-cmake@latest
        with:
          cmakeVersion: "^4.4.0"
      - run: tools/dev test
