package hubtest

import (
	"cmp"
	"time"
)

// Now is the server's clock, which the App under test can share.
func (s *Server) Now() time.Time {
	defer s.lock()()
	return s.now()
}

func (s *Server) now() time.Time { return cmp.Or(s.stopped, time.Now()).Add(s.skipped) }

// Skip moves the clock.
func (s *Server) Skip(d time.Duration) {
	defer s.lock()()
	s.skipped += d
}

// StopClock makes time the same on any machine. From now on it passes only by
// Skip, and by a little with each thing that happens, so that some share a second.
func (s *Server) StopClock() {
	defer s.lock()()
	s.stopped = time.Now().Truncate(time.Second)
}

// stamp is the time as GitHub records it, in whole seconds.
func (s *Server) stamp() time.Time {
	if !s.stopped.IsZero() {
		s.skipped += 300 * time.Millisecond
	}
	return s.now().UTC().Truncate(time.Second)
}
