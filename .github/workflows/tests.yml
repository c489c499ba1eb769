name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.11" }
          - { os: ubuntu-latest, python: "3.14" }
          - { os: windows-latest, python: "3.13" }
          - { os: macos-latest, python: "3.13" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: packaging/requirements-dev.txt
      - name: Install what Qt needs
        if: runner.os == 'Linux'
        working-directory: packaging
        run: sudo python3 -B -c "import bootstrap; bootstrap.provide_system_libraries()"
      - name: Test, check the style and try the wheel
        if: runner.os == 'Linux'
        run: PYTHON=python3 bash .ci/run
      - name: Test
        if: runner.os != 'Linux'
        run: python packaging/bootstrap.py test
