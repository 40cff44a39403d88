package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// operationTimeout limits one operation, such as posting a comment, with all of its requests and
// waits. It leaves room for the one-minute wait after a secondary rate limit.
const operationTimeout = 90 * time.Second

const maxTries = 4

// apiError is a request that the server refused or, with status 0, did not answer.
type apiError struct {
	status  int
	message string
	header  http.Header
}

func (e *apiError) Error() string {
	if e.status == 0 {
		return "GitHub did not answer: " + e.message
	}
	return strings.TrimSpace(fmt.Sprintf("GitHub answered %d %s", e.status, e.message))
}

// rateLimited reports whether GitHub refused because of a rate limit. A secondary limit can come as
// a 403 without any header for it, so its message is the only sign.
func (e *apiError) rateLimited() bool {
	return e.status == http.StatusTooManyRequests || e.status == http.StatusForbidden &&
		(e.header.Get("Retry-After") != "" || e.header.Get("X-Ratelimit-Remaining") == "0" ||
			strings.Contains(strings.ToLower(e.message), "rate limit"))
}

// delay says how long to wait after the given try, counted from 0; ok is false if waiting cannot help.
func (e *apiError) delay(try int) (wait time.Duration, ok bool) {
	if !e.rateLimited() && e.status != 0 && e.status < 500 {
		return 0, false
	}
	if seconds, err := strconv.ParseUint(e.header.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if !e.rateLimited() {
		return time.Second << try, true
	}
	reset, err := strconv.ParseInt(e.header.Get("X-Ratelimit-Reset"), 10, 64)
	if err == nil && e.header.Get("X-Ratelimit-Remaining") == "0" {
		return max(time.Until(time.Unix(reset, 0)), time.Second), true
	}
	return time.Minute << try, true
}

// refused reports whether err is a response with one of the given statuses, and not a rate limit.
func refused(err error, statuses ...int) bool {
	e, ok := errors.AsType[*apiError](err)
	return ok && !e.rateLimited() && slices.Contains(statuses, e.status)
}

// errGaveUp marks an error that has been retried already, so that nested retries do not multiply.
var errGaveUp = errors.New("gave up")

// retry repeats attempt after rate limits and server errors. It gives up at once if the wait would
// outlast ctx.
func (c *Client) retry(ctx context.Context, attempt func() error) error {
	for try := 0; ; try++ {
		err := attempt()
		failure, ok := errors.AsType[*apiError](err)
		if !ok || errors.Is(err, errGaveUp) {
			return err
		}
		wait, ok := failure.delay(try)
		if !ok {
			return err
		}
		deadline, bounded := ctx.Deadline()
		if try+1 == maxTries || bounded && wait > time.Until(deadline) || c.sleep(ctx, wait) != nil {
			return fmt.Errorf("%w after try %d: %w", errGaveUp, try+1, err)
		}
	}
}

func sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}
