name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    strategy:
      matrix:
        python: ["3.12", "3.13"]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: make demo test
  everything:
    runs-on: ubuntu-22.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          # The last is the default. The others stand for a cluster's nodes and for clean installs.
          python-version: |
            3.9
            3.12
            3.13
            3.11
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
      - run: .ci/run
