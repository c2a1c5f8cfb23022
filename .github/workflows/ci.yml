name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20]
        include:
          - { os: ubuntu-latest, node: 24 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      # Each JDK is named in a variable JAVA_HOME_<version>_<arch>, where the tests find it.
      - uses: actions/setup-java@v4
        with:
          distribution: zulu
          java-version: |
            8
            25
            21
            17
      - uses: gradle/actions/setup-gradle@v4
        with:
          gradle-version: "9.1.0"
      - run: npm ci
      - run: npm test
      - if: runner.os == 'Linux'
        run: npm run lint && npm run lint:java && npm run typecheck
