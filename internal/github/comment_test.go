package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/github/githubtest"
	"github.com/optrace-gate/optrace-gate/internal/report"
)

const oldCommit, newCommit = "aaaaaaa1", "bbbbbbb2"

// fixture is a client of a mock on loopback. It records its waits instead of sleeping.
type fixture struct {
	*testing.T
	api    *githubtest.Server
	client *Client
	waits  []time.Duration
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t, api: githubtest.NewServer()}
	t.Cleanup(f.api.Close)
	f.api.With(func(s *githubtest.State) { s.Head = newCommit })
	job := &Job{
		APIURL: f.api.URL, ServerURL: "https://github.invalid", Repository: githubtest.Repository, RunID: 20,
		Pull: Pull{Number: githubtest.PullNumber, Head: newCommit},
	}
	var err error
	if f.client, err = NewClient(job, githubtest.Token+"\n"); err != nil {
		t.Fatal(err)
	}
	f.client.sleep = func(_ context.Context, wait time.Duration) error {
		f.waits = append(f.waits, wait)
		return nil
	}
	return f
}

func (f *fixture) try(key, text string) error {
	_, err := f.client.Post(f.Context(), Comment{Key: key, Render: func(int) string { return text }})
	return err
}

func (f *fixture) post(key, text string) {
	f.Helper()
	if err := f.try(key, text); err != nil {
		f.Fatal(err)
	}
}

// want checks that there is exactly one comment for each text, in order.
func (f *fixture) want(texts ...string) {
	f.Helper()
	comments := f.api.Comments()
	if !slices.EqualFunc(comments, texts, func(c githubtest.Comment, text string) bool { return strings.Contains(c.Body, text) }) {
		f.Fatalf("comments are %+v, want %q", comments, texts)
	}
}

// intercept lets answer handle the next requests whose "METHOD path" contains match, up to times of them.
func (f *fixture) intercept(match string, times int, answer func(http.ResponseWriter, *http.Request, http.Handler)) {
	f.api.With(func(s *githubtest.State) {
		s.Intercept = func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
			if times > 0 && strings.Contains(r.Method+" "+r.URL.Path, match) {
				times--
				answer(w, r, serve)
				return
			}
			serve.ServeHTTP(w, r)
		}
	})
}

func refuse(status int, message string, header ...string) func(http.ResponseWriter, *http.Request, http.Handler) {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		githubtest.Refuse(w, status, message)
	}
}

func TestEachKeyKeepsOneComment(t *testing.T) {
	f := newFixture(t)
	keys := []string{"npu-2", "npu", "", "a --> b", "a --> c", strings.Repeat("k", 70_000)}
	var texts []string
	for round := range 2 {
		texts = nil
		for i, key := range keys {
			texts = append(texts, fmt.Sprintf("round %d, key %d", round, i))
			f.post(key, texts[i])
		}
	}
	f.want(texts...)
	if body := f.api.Comments()[3].Body; strings.Count(body, "-->") != 2 {
		t.Errorf("the key ended the marker: %s", body)
	}
}

func TestFindsItsCommentOnALaterPage(t *testing.T) {
	f := newFixture(t)
	f.api.With(func(s *githubtest.State) {
		for range 95 {
			s.Add(githubtest.User{Login: "reviewer", Type: "User"}, "chatter")
		}
	})
	f.post("", "first")
	f.post("", "second")
	f.want(append(slices.Repeat([]string{"chatter"}, 95), "second")...)
}

func TestLeavesPastedMarkersAlone(t *testing.T) {
	for _, self := range []githubtest.User{{Login: "github-actions[bot]", Type: "Bot"}, {Login: "an-app[bot]", Type: "Bot"}, {Login: "owner", Type: "User"}} {
		t.Run(self.Login, func(t *testing.T) {
			f := newFixture(t)
			f.api.With(func(s *githubtest.State) {
				s.Self = self
				s.Add(githubtest.User{Login: "stranger", Type: "User"}, keyMarker("")+" pasted")
				s.Add(githubtest.User{Login: "echo[bot]", Type: "Bot"}, keyMarker("")+" echoed")
				s.Add(self, "> "+keyMarker("")+" quoted")
			})
			f.post("", "first")
			f.post("", "second")
			f.want("pasted", "echoed", "quoted", "second")
		})
	}
}

func TestDeletesADuplicateFromAConcurrentRun(t *testing.T) {
	f := newFixture(t)
	f.api.With(func(s *githubtest.State) {
		s.Add(s.Self, keyMarker("")+" first")
		s.Add(s.Self, keyMarker("gpu")+" another key")
		s.Add(githubtest.User{Login: "stranger", Type: "User"}, keyMarker("")+" pasted")
		s.Add(s.Self, keyMarker("")+" duplicate")
	})
	f.post("", "update")
	f.want("update", "another key", "pasted")
}

func TestWithoutGraphQLAnAppStillKeepsOneComment(t *testing.T) {
	f := newFixture(t)
	f.api.With(func(s *githubtest.State) { s.Self.Login = "an-app[bot]" })
	f.intercept("graphql", 9, refuse(http.StatusNotFound, "Not Found"))
	f.post("", "first")
	f.post("", "second")
	f.want("second")
}

func TestWithoutGraphQLPrefersTheWorkflowsBotToAnother(t *testing.T) {
	f := newFixture(t)
	f.intercept("graphql", 9, refuse(http.StatusNotFound, "Not Found"))
	f.api.With(func(s *githubtest.State) {
		s.Add(githubtest.User{Login: "echo[bot]", Type: "Bot"}, keyMarker("")+" echoed")
		s.Add(s.Self, keyMarker("")+"\r\nedited in a browser")
	})
	f.post("", "update")
	f.want("echoed", "update")
}

func TestAnOldCommitDoesNotOverwrite(t *testing.T) {
	for name, test := range map[string]struct {
		run         int64
		headUnknown bool
		want        string
	}{
		"by the head, though re-run later": {run: 30, want: "first"},
		"by the order of runs":             {run: 10, headUnknown: true, want: "first"},
		"but a later run does":             {run: 30, headUnknown: true, want: "second"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.post("", "first")
			if test.headUnknown {
				f.intercept("/pulls/", 1, refuse(404, "Not Found"))
			}
			f.client.job.Pull.Head, f.client.job.RunID = oldCommit, test.run
			if err := f.try("", "second"); errors.Is(err, ErrStale) != (test.want == "first") {
				t.Errorf("error is %v", err)
			}
			f.want(test.want)
		})
	}
}

func TestUpdateOnly(t *testing.T) {
	f := newFixture(t)
	quiet := Comment{UpdateOnly: true, Render: func(int) string { return "all well" }}
	if url, err := f.client.Post(t.Context(), quiet); err != nil || url != "" {
		t.Fatal(url, err)
	}
	f.want()
	f.post("", "slower")
	if url, err := f.client.Post(t.Context(), quiet); err != nil || url == "" {
		t.Fatal(url, err)
	}
	f.want("all well")
}

func TestTheLargestBodyFits(t *testing.T) {
	f := newFixture(t)
	if _, err := f.client.Post(t.Context(), Comment{Key: "k", Render: func(limit int) string { return strings.Repeat("x", limit) }}); err != nil {
		t.Fatal(err)
	}
	if size := len(f.api.Comments()[0].Body); size != report.MaxCommentBytes {
		t.Errorf("the body has %d bytes", size)
	}
}

func TestCreatesWhenItsCommentWasJustDeleted(t *testing.T) {
	f := newFixture(t)
	f.post("", "first")
	f.intercept("PATCH", 1, refuse(404, "Not Found"))
	f.post("", "second")
	f.want("first", "second")
}

func TestDoesNotPostTwiceWhenAFailedPostWorked(t *testing.T) {
	f := newFixture(t)
	f.intercept("POST", 1, func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
		serve.ServeHTTP(httptest.NewRecorder(), r)
		githubtest.Refuse(w, 502, "Bad Gateway")
	})
	f.post("", "once")
	f.want("once")
}

func TestRetries(t *testing.T) {
	const s = time.Second
	inAnHour := fmt.Sprint(time.Now().Add(time.Hour).Unix())
	for name, test := range map[string]struct {
		match  string
		times  int
		answer func(http.ResponseWriter, *http.Request, http.Handler)
		waits  []time.Duration
		err    string
	}{
		"server error":       {"POST", 2, refuse(500, ""), []time.Duration{s, 2 * s}, ""},
		"while listing":      {"GET", 1, refuse(503, ""), []time.Duration{s}, ""},
		"retry-after":        {"POST", 1, refuse(429, "", "Retry-After", "7"), []time.Duration{7 * s}, ""},
		"secondary limit":    {"POST", 1, refuse(403, "You have exceeded a secondary rate limit"), []time.Duration{60 * s}, ""},
		"limit already over": {"POST", 1, refuse(403, "", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "1"), []time.Duration{s}, ""},
		"limit too long":     {"POST", 1, refuse(403, "", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", inAnHour), nil, "gave up after try 1"},
		"never recovers":     {"GET", 99, refuse(500, ""), []time.Duration{s, 2 * s, 4 * s}, "gave up after try 4"},
		"read-only token":    {"POST", 99, refuse(403, "Resource not accessible by integration"), nil, "pull-requests: write"},
		"echoed token":       {"POST", 99, refuse(401, "bad token "+githubtest.Token), nil, "401 bad token ***"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.intercept(test.match, test.times, test.answer)
			err := f.try("", "text")
			if !slices.Equal(f.waits, test.waits) {
				t.Errorf("waited %v, want %v", f.waits, test.waits)
			}
			if test.err == "" {
				f.want("text")
			}
			if (err == nil) != (test.err == "") || !strings.Contains(fmt.Sprint(err), test.err) {
				t.Errorf("error is %v, want %q", err, test.err)
			}
		})
	}
}

func TestTheTokenStaysWithItsHost(t *testing.T) {
	var visits atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { visits.Add(1) }))
	defer other.Close()

	f := newFixture(t)
	f.intercept("GET", 1, func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
		w.Header().Set("Link", "<"+other.URL+`/comments?page=2>; rel="next"`)
		serve.ServeHTTP(w, r)
	})
	f.post("", "linked")
	f.intercept("PATCH", 1, refuse(307, "", "Location", other.URL))
	if err := f.try("", "redirected"); !refused(err, 307) {
		t.Errorf("error is %v", err)
	}
	f.want("linked")
	if visits.Load() != 0 {
		t.Error("a request reached the other server")
	}
}
