# A GitHub Actions workflow. Copy it to .github/workflows/, and set the variable NORNIR_PACKAGE to the address of
# the tarball that `npm pack` makes of Nornir Console.
name: Nornir
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Install
        run: npm install --global "$PACKAGE"
        env:
          PACKAGE: ${{ vars.NORNIR_PACKAGE }}
      - name: Check
        run: nornir-console check --base "origin/$GITHUB_BASE_REF" --head HEAD --format github
