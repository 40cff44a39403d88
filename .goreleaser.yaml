version: 2
project_name: optrace-gate

# Plain binaries, not archives: the Action's launcher has nothing to unpack them with.
# action/release.mjs expects these names.
builds:
  - main: ./cmd/optrace-gate
    binary: optrace-gate_{{ .Os }}_{{ .Arch }}
    no_unique_dist_dir: true
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

# GoReleaser warns that these names are taken, which matters only if it publishes.
archives:
  - formats: [binary]
    name_template: optrace-gate_{{ .Os }}_{{ .Arch }}

checksum:
  name_template: checksums.txt

# The release workflow publishes, because the tag has to hold these files' checksums first.
release:
  disable: true

changelog:
  disable: true
