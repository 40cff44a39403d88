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
	"regexp"
	"strings"
	"time"
)

const (
	requestTimeout = 20 * time.Second // the server itself gives up after 10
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

// NewClient returns a client, or says what the environment lacks for one.
func NewClient(job *Job, token string) (*Client, error) {
	token = strings.TrimSpace(token)
	switch {
	case token == "":
		return nil, errors.New("GITHUB_TOKEN is not set; pass `${{ github.token }}` to the step")
	case job.Repository == "":
		return nil, errors.New("GITHUB_REPOSITORY is not set; set it to owner/name")
	}
	client := &http.Client{Timeout: requestTimeout, CheckRedirect: checkRedirect}
	return &Client{job: job, token: token, http: client, sleep: sleep}, nil
}

// checkRedirect is stricter than net/http, which would take the token to a subdomain or another
// port, and turn a redirected POST into a GET that seems to succeed.
func checkRedirect(next *http.Request, via []*http.Request) error {
	first := via[0]
	if next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host || next.Method != first.Method || len(via) > 5 {
		return http.ErrUseLastResponse
	}
	return nil
}

// repo returns the address of something in the job's repository.
func (c *Client) repo(format string, args ...any) string {
	return c.job.APIURL + "/repos/" + c.job.Repository + fmt.Sprintf(format, args...)
}

// get decodes the answer into out. It retries.
func (c *Client) get(ctx context.Context, address string, out any) (header http.Header, err error) {
	err = c.retry(ctx, func() error {
		header, err = c.send(ctx, http.MethodGet, address, nil, out)
		return err
	})
	return header, err
}

// send makes one request. With no out, the answer is dropped.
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
		_ = json.Unmarshal(body, &problem) // a proxy's error page is not JSON; the status will do
		return nil, &apiError{status: response.StatusCode, message: shorten(c.redact(problem.Message), 200), header: response.Header}
	}
	if out != nil && json.Unmarshal(body, out) != nil {
		return nil, fmt.Errorf("the answer to %s %s is not the API's; check GITHUB_API_URL", method, request.URL.Path)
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

var nextLink = regexp.MustCompile(`<([^>]*)>\s*;\s*rel="next"`)

// list fetches every page of a collection. Of a link to the next page it takes only the query, so
// that no answer can lead the token elsewhere.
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
		link := nextLink.FindStringSubmatch(strings.Join(header.Values("Link"), ","))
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
