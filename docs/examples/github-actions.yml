# Four shards, and one job to require in branch protection. relit is assumed to be on PATH.
name: tests
on: [push, pull_request]

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        number: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: make
      - run: relit --shard ${{ matrix.number }}/4 --github -o shard-${{ matrix.number }}.json tests
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.number }}
          path: shard-*.json

  gate:
    needs: shard
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
      - run: relit merge shard-*.json
