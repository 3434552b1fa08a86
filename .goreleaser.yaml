version: 2
project_name: tfbisect

builds:
  - main: ./cmd/tfbisect
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64]

archives:
  - files: [README.md, CHANGELOG.md, docs, examples]

checksum:
  name_template: SHA256SUMS

changelog:
  disable: true

release:
  draft: true
  header: CHANGELOG.md, in each archive, lists what changed.
