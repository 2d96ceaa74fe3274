name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.14", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: The README's test command
        shell: bash
        env:
          CI: "" # so that tests which need a browser or pdflatex skip where there is none
        run: |
          command="$(grep -m1 'bin/pytest' README.md | tr -d '\r')"
          if [ "$RUNNER_OS" = Windows ]; then
            command="${command//python3/python}"
            command="${command//\/bin\//\/Scripts\/}"
          fi
          bash -c "$command"
