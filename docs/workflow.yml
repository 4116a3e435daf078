# Copy to .github/workflows/mathematics.yml, and set the repository variable GAUSSDERIVE_SOURCE to
# what pip should install: git+URL@TAG, with the URL that you cloned gaussderive from.
name: Mathematics

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install gaussderive
        env:
          SOURCE: ${{ vars.GAUSSDERIVE_SOURCE }}
        run: pip install "${SOURCE:?set the repository variable GAUSSDERIVE_SOURCE}"
      # Add `--baseline proofs.json` to let known findings pass and to fail on a lost proof.
      - name: Annotate the findings
        run: gaussderive check . --format github
      - name: Write the report as a page
        if: failure()
        run: gaussderive check . --format html -o mathematics.html || test -s mathematics.html
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: mathematics
          path: mathematics.html
