package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-exec/tfexec"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/stats"
	"google.golang.org/grpc/status"
)

// Options describe the provider behind a Proxy.
type Options struct {
	Path string
	// Schema is the file that WriteSchema made from it.
	Schema string
	// InUse reports whether any step's configuration names a type.
	InUse func(typeName string) bool
	// Aliased gives each of Terraform's connections a process of its own, so
	// that aliases do not share one configuration. Otherwise one process serves
	// every command, as it does in the provider's own acceptance tests.
	Aliased bool
}

// A Proxy stands in for one release of a provider.
type Proxy struct {
	// Reattach is the proxy's entry in TF_REATTACH_PROVIDERS.
	Reattach tfexec.ReattachConfig

	options Options
	schema  schema
	shared  func() (*process, error)

	mu        sync.Mutex
	processes []*process
	crashes   map[*process]bool
}

// Serve starts a proxy that lasts as long as this process, with its socket in dir.
func Serve(ctx context.Context, dir string, options Options) (*Proxy, error) {
	file, err := os.ReadFile(options.Schema)
	if err != nil {
		return nil, err
	}
	p := &Proxy{options: options, crashes: map[*process]bool{}}
	if p.schema, err = readSchema(file, options.InUse); err != nil {
		return nil, err
	}
	if !options.Aliased {
		p.shared = p.lazyProcess()
	}
	socket := filepath.Join(dir, filepath.Base(options.Path)+".sock")
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", socket)
	if err != nil {
		return nil, err
	}
	server := grpc.NewServer(grpc.ForceServerCodec(rawCodec{}), grpc.MaxRecvMsgSize(math.MaxInt32),
		grpc.StatsHandler(connections{p}), grpc.UnknownServiceHandler(func(_ any, s grpc.ServerStream) error { return p.handle(s) }))
	go func() { _ = server.Serve(listener) }()
	p.Reattach = tfexec.ReattachConfig{
		Protocol: "grpc", ProtocolVersion: p.schema.protocol, Pid: os.Getpid(), Test: true,
		Addr: tfexec.ReattachConfigAddr{Network: "unix", String: socket},
	}
	return p, nil
}

func (p *Proxy) lazyProcess() func() (*process, error) {
	return sync.OnceValues(func() (*process, error) {
		provider, err := launch(p.options.Path)
		if err != nil {
			return nil, err
		}
		p.mu.Lock()
		p.processes = append(p.processes, provider)
		p.mu.Unlock()
		if p.schema.mustBeAsked() {
			method, _ := schemaMethods(p.schema.protocol)
			_, err = provider.call(context.Background(), method)
		}
		return provider, err
	})
}

// StartProvider starts the shared process now, while Terraform starts, and not at the first call.
func (p *Proxy) StartProvider() {
	if p.shared != nil {
		go func() { _, _ = p.shared() }() // that call gets any error
	}
}

// EndCommand is called after each Terraform command. It returns the provider's
// panics as Terraform prints those of a provider that it started itself.
func (p *Proxy) EndCommand() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	var text strings.Builder
	for _, provider := range p.processes {
		if p.options.Aliased || p.crashes[provider] {
			provider.stop()
			<-provider.exited
		}
		if p.crashes[provider] && provider.crash != "" {
			fmt.Fprintf(&text, "\nStack trace from the %s plugin:\n\n%s", filepath.Base(p.options.Path), provider.crash)
		}
	}
	return text.String()
}

func (p *Proxy) handle(stream grpc.ServerStream) error {
	ctx := stream.Context()
	method, _ := grpc.MethodFromServerStream(stream)
	if !strings.HasPrefix(method, "/tfplugin") {
		return status.Error(codes.Unimplemented, "only provider calls are served")
	}
	var request message
	if err := stream.RecvMsg(&request); err != nil {
		return err
	}
	switch types, identities := schemaMethods(p.schema.protocol); method {
	case types:
		return stream.SendMsg(&p.schema.types)
	case identities:
		return stream.SendMsg(&p.schema.identities)
	}
	start, ok := ctx.Value(connections{}).(func() (*process, error))
	if !ok {
		start = p.shared
	}
	provider, err := start()
	if err != nil {
		return err
	}
	err = forward(provider, method, request, stream)
	if status.Code(err) == codes.Unavailable {
		p.mu.Lock()
		p.crashes[provider] = true
		p.mu.Unlock()
	}
	return err
}

func forward(provider *process, method string, request message, to grpc.ServerStream) error {
	from, err := provider.conn.NewStream(to.Context(), &grpc.StreamDesc{ServerStreams: true}, method)
	if err != nil {
		return err
	}
	_ = from.SendMsg(&request) // RecvMsg reports any failure
	for {
		var reply message
		if err := from.RecvMsg(&reply); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := to.SendMsg(&reply); err != nil {
			return err
		}
	}
}

// connections gives each connection to an aliased provider its own process.
type connections struct{ proxy *Proxy }

func (c connections) TagConn(ctx context.Context, _ *stats.ConnTagInfo) context.Context {
	if !c.proxy.options.Aliased {
		return ctx
	}
	return context.WithValue(ctx, connections{}, c.proxy.lazyProcess())
}

func (connections) TagRPC(ctx context.Context, _ *stats.RPCTagInfo) context.Context { return ctx }
func (connections) HandleRPC(context.Context, stats.RPCStats)                       {}
func (connections) HandleConn(context.Context, stats.ConnStats)                     {}
