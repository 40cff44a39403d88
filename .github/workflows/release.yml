# See docs/releasing.md.
name: Release

on:
  workflow_dispatch:
    inputs:
      version:
        description: The new tag, such as v1.2.0
        required: true

concurrency: release

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    env:
      VERSION: ${{ inputs.version }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      # The binaries contain Go's standard library, so they need its latest fixes. go-version-file
      # would install the first patch, which go.mod names as the least that users need.
      - uses: actions/setup-go@v7
        with:
          go-version: "1.26"
          check-latest: true
      - run: go test ./...

      - name: Tag locally, for the version in the binaries
        run: |
          [[ $VERSION =~ ^v[0-9]+\.[0-9]+\.[0-9]+$ ]] || { echo "the version must look like v1.2.0"; exit 1; }
          git tag "$VERSION"
      - uses: goreleaser/goreleaser-action@v7
        with:
          version: "~> v2"
          args: release --clean

      # Only the tags get this commit. On main, the version file names no release.
      - name: Write the checksums into the Action, and move the tag there
        run: |
          url="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$VERSION"
          node action/pin.mjs "$VERSION" "$url" dist/checksums.txt > action/release.json
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit -m "Release $VERSION" action/release.json
          git tag --force "$VERSION"
          git push origin "refs/tags/$VERSION"

      - name: Publish, then move the major tag
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release create "$VERSION" --verify-tag --generate-notes dist/optrace-gate_* dist/checksums.txt
          git push --force origin "HEAD:refs/tags/${VERSION%%.*}"
