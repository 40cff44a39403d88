package github

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/clip"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/lazy"
)

const (
	requestTimeout = 20 * time.Second // the server itself gives up after 10 seconds
	maxResponse    = 150 << 20        // the API's largest file, 100 MB, in base64
	maxPages       = 100
)

// Client calls the REST API for one job. It sends its token to the job's API address and to no
// other, and none of its errors holds the token.
type Client struct {
	job   *Job
	token string
	http  *http.Client
	sleep func(context.Context, time.Duration) error
}

// NewClient returns a client, or an error that names the missing environment variable.
func NewClient(job *Job, token string) (*Client, error) {
	token = strings.TrimSpace(token)
	switch {
	case token == "":
		return nil, &diag.Error{Cause: "GITHUB_TOKEN is not set", Cure: "pass `${{ github.token }}` to the step"}
	case job.Repository == "":
		return nil, &diag.Error{Cause: "GITHUB_REPOSITORY is not set", Cure: "set it to owner/name"}
	}
	client := &http.Client{Timeout: requestTimeout, CheckRedirect: checkRedirect}
	return &Client{job: job, token: token, http: client, sleep: sleep}, nil
}

// checkRedirect is stricter than net/http's default, which would send the token to a subdomain or
// another port, and would turn a redirected POST into a GET that seems to succeed.
func checkRedirect(next *http.Request, via []*http.Request) error {
	first := via[0]
	if next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host || next.Method != first.Method || len(via) > 5 {
		return http.ErrUseLastResponse
	}
	return nil
}

// repo returns the API URL of a path in the job's repository.
func (c *Client) repo(format string, args ...any) string {
	return c.job.APIURL + "/repos/" + c.job.Repository + fmt.Sprintf(format, args...)
}

// get makes a GET request, with retries, and decodes the response into out.
func (c *Client) get(ctx context.Context, address string, out any) (header http.Header, err error) {
	err = c.retry(ctx, func() error {
		header, err = c.send(ctx, http.MethodGet, address, nil, out)
		return err
	})
	return header, err
}

// send makes one request, with in as its JSON body. It decodes the response into out. Either may be nil.
func (c *Client) send(ctx context.Context, method, address string, in, out any) (http.Header, error) {
	request, err := c.newRequest(ctx, method, address, in)
	if err != nil {
		return nil, err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, &apiError{message: c.redact(err.Error())}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxResponse))
	if err != nil {
		return nil, &apiError{message: c.redact(err.Error())}
	}
	if response.StatusCode >= 300 {
		var problem struct{ Message string }
		_ = json.Unmarshal(body, &problem) // a proxy's error page is not JSON, and the status is enough
		return nil, &apiError{status: response.StatusCode, message: clip.End(c.redact(problem.Message), 200), header: response.Header}
	}
	if out != nil && json.Unmarshal(body, out) != nil {
		return nil, &diag.Error{Cause: fmt.Sprintf("the response to %s %s is not from GitHub's API", method, request.URL.Path), Cure: "check GITHUB_API_URL"}
	}
	return response.Header, nil
}

func (c *Client) newRequest(ctx context.Context, method, address string, in any) (*http.Request, error) {
	var body bytes.Buffer
	if in != nil {
		if err := json.NewEncoder(&body).Encode(in); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, address, &body)
	if err != nil {
		return nil, errors.New(c.redact(err.Error()))
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Accept", "application/vnd.github+json")
	request.Header.Set("User-Agent", "optrace-gate")
	if in != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	return request, nil
}

func (c *Client) redact(text string) string {
	return strings.ReplaceAll(text, c.token, "***")
}

var nextLink = lazy.Regexp(`<([^>]*)>\s*;\s*rel="next"`)

// list fetches every page of a collection. It uses only the query of the link to the next page, so
// that a response cannot make it send the token to another address.
func list[T any](ctx context.Context, c *Client, address string, filter url.Values) ([]T, error) {
	var all []T
	query := strings.TrimPrefix(filter.Encode()+"&per_page=100", "&")
	for range maxPages {
		var page []T
		header, err := c.get(ctx, address+"?"+query, &page)
		if err != nil {
			return nil, err
		}
		all = append(all, page...)
		link := nextLink().FindStringSubmatch(strings.Join(header.Values("Link"), ","))
		if link == nil {
			return all, nil
		}
		_, next, _ := strings.Cut(link[1], "?")
		if next == query {
			return all, nil
		}
		query = next
	}
	return nil, fmt.Errorf("%s has more than %d pages", address, maxPages)
}
