package release

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	// downloadTimeout lets a 200 MB archive arrive at about 1 Mbit/s.
	downloadTimeout = 30 * time.Minute
	// documentTimeout and maxDocument bound all that is not an archive.
	documentTimeout = time.Minute
	maxDocument     = 16 << 20
)

// newWebClient returns a client that tries again after a lost connection, a
// 429 or a 5xx, and then fails with errUnreachable.
func newWebClient() *http.Client {
	client := retryablehttp.NewClient()
	client.Logger = nil
	client.RetryMax = 3
	client.RetryWaitMin = 250 * time.Millisecond
	client.HTTPClient.Timeout = downloadTimeout
	client.ErrorHandler = func(resp *http.Response, err error, _ int) (*http.Response, error) {
		if resp != nil {
			_ = resp.Body.Close()
			return nil, fmt.Errorf("%w (%s)", errUnreachable, resp.Status)
		}
		if failed, ok := err.(*url.Error); ok { //nolint:errorlint // only the outermost error repeats the URL
			err = failed.Err
		}
		return nil, fmt.Errorf("%w (%w)", errUnreachable, err)
	}
	return client.StandardClient()
}

// A statusError is an answer other than 200.
type statusError struct {
	host string
	code int
}

func (e statusError) Error() string {
	return fmt.Sprintf("%s answered %d %s", e.host, e.code, http.StatusText(e.code))
}

// get returns an answer of 200, whose body the caller must close.
func get(ctx context.Context, client *http.Client, address *url.URL) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode != http.StatusOK {
		_ = resp.Body.Close()
		return nil, statusError{address.Host, resp.StatusCode}
	}
	return resp, nil
}

// getDocument returns a small file, and its address after any redirects.
func getDocument(ctx context.Context, client *http.Client, address *url.URL) ([]byte, *url.URL, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, documentTimeout, errUnreachable)
	defer cancel()
	resp, err := get(ctx, client, address)
	if err != nil {
		return nil, nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, resp.Body, maxDocument))
	return body, resp.Request.URL, err
}
