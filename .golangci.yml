version: "2"

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - makezero
    - modernize
    - nilnesserr
    - noctx
    - nolintlint
    - reassign
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    # Imports run one way: cmd → bot → repro, bisect, templates.
    depguard:
      rules:
        bisect:
          files: ["${base-path}/bisect/**", "!$test"]
          deny:
            - { pkg: github.com/tfbisect/tfbisect/, desc: the search knows nothing of Terraform }
            - { pkg: os, desc: the search does no I/O }
            - { pkg: net, desc: the search does no I/O }
        repro:
          files: ["${base-path}/repro/**"]
          deny:
            - { pkg: github.com/tfbisect/tfbisect/bot, desc: "bot imports repro, never the reverse" }
            - { pkg: github.com/tfbisect/tfbisect/bisect, desc: bot joins repro and bisect }
            - { pkg: github.com/tfbisect/tfbisect/templates, desc: bot joins repro and templates }
        runner:
          files: ["${base-path}/repro/*.go", "!$test"]
          deny:
            - { pkg: github.com/tfbisect/tfbisect/repro/complete, desc: "complete uses repro, never the reverse" }
        templates:
          files: ["${base-path}/templates/**"]
          deny:
            - { pkg: github.com/tfbisect/tfbisect/bot, desc: templates are filled from plain types }
            - { pkg: github.com/tfbisect/tfbisect/repro, desc: templates are filled from plain types }
            - { pkg: github.com/tfbisect/tfbisect/bisect, desc: templates are filled from plain types }
        triage:
          files: ["${base-path}/bot/triage/**"]
          deny:
            - { pkg: github.com/google/go-github, desc: triage knows nothing of GitHub's API }
            - { pkg: github.com/tfbisect/tfbisect/bot$, desc: "the App calls triage, never the reverse" }
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/tfbisect/tfbisect

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
