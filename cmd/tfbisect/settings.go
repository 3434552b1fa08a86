package main

import (
	"github.com/spf13/pflag"

	"github.com/tfbisect/tfbisect/repro/release"
	"github.com/tfbisect/tfbisect/repro/sandbox"
)

// probeSettings are those of every command that runs probes.
type probeSettings struct {
	store  release.Options
	limits sandbox.Limits
}

// define is passed to addSettings.
func (s *probeSettings) define(flags *pflag.FlagSet) {
	s.store.CacheLimit = release.DefaultCacheLimit
	flags.StringVar(&s.store.Source, "source", release.Registry, "`source` of releases: registry, conda-forge or a mirror folder")
	flags.StringVar(&s.store.Cache, "cache", "", "`folder` for downloads, by default in the user's cache folder")
	flags.Var((*byteSize)(&s.store.CacheLimit), "cache-limit", "most that the cache holds")
	flags.StringVar(&s.store.Tools, "tools", "", "`folder` for bubblewrap and moto, by default in the cache")
	flags.StringVar(&s.store.RegistryURL, "registry-url", "", "`URL` of a mirror of the Terraform Registry")
	flags.StringVar(&s.store.ReleasesURL, "releases-url", "", "`URL` of a mirror of HashiCorp's release site")

	s.limits = sandbox.DefaultLimits
	flags.DurationVar(&s.limits.Time, "probe-time", s.limits.Time, "longest that one probe runs")
	flags.Var((*byteSize)(&s.limits.Memory), "probe-memory", "most memory for one probe")
	flags.Var((*byteSize)(&s.limits.Disk), "probe-disk", "most that one probe writes")
	flags.Var((*byteSize)(&s.limits.Output), "probe-output", "most that one probe prints")
	flags.IntVar(&s.limits.Processes, "probe-processes", s.limits.Processes, "most processes in one probe")
}

// openStore returns the store, which calls progress, if set, for each download.
func (s *probeSettings) openStore(progress func(release.Download)) (*release.Store, error) {
	options := s.store
	options.Progress = progress
	store, err := release.Open(options)
	if err != nil {
		return nil, usagef("%v", err)
	}
	return store, nil
}
