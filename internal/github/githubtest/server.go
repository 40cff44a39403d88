// Package githubtest is a mock of the parts of GitHub's REST API that optrace-gate uses.
// It listens on loopback, under the path that Enterprise Server has.
package githubtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
)

// The one repository, pull request and token that a Server knows.
const (
	Repository = "acme/models"
	PullNumber = 7
	Token      = "mock-token-0123456789"
)

const (
	apiPath  = "/api/v3"
	repoPath = apiPath + "/repos/" + Repository
	pageSize = 30
)

// User is the author of a comment.
type User struct {
	Login string `json:"login"`
	Type  string `json:"type"`
}

// Comment is a comment on the pull request.
type Comment struct {
	ID   int    `json:"id"`
	Body string `json:"body"`
	URL  string `json:"html_url"`
	User User   `json:"user"`
}

// State is what a Server holds.
type State struct {
	Self     User // the token's owner
	ReadOnly bool // like the token of a fork's pull request
	Head     string
	Base     string
	Branch   string // owner:branch
	Labels   []string
	Comments []Comment
	Listed   []any          // if set, the answer to every search for pull requests
	Objects  map[string]any // answers under git/, by path: "trees/ID" and "blobs/ID"

	// Intercept, if set, sees each request first. It may answer itself, call serve, or both.
	Intercept func(w http.ResponseWriter, r *http.Request, serve http.Handler)

	added int
}

// Server is a running mock.
type Server struct {
	URL   string // the value for GITHUB_API_URL
	Close func()

	mu    sync.Mutex
	state State
}

// NewServer starts a Server whose token behaves like a workflow's token.
func NewServer() *Server {
	s := &Server{state: State{Self: User{"github-actions[bot]", "Bot"}}}
	routes := s.state.routes()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.With(func(state *State) { state.serve(w, r, routes) })
	}))
	s.URL, s.Close = server.URL+apiPath, server.Close
	return s
}

// With calls use with the state, which it may read or change, under the server's lock.
func (s *Server) With(use func(*State)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	use(&s.state)
}

// Comments returns the comments, oldest first.
func (s *Server) Comments() (comments []Comment) {
	s.With(func(state *State) { comments = slices.Clone(state.Comments) })
	return comments
}

// Add appends a comment.
func (s *State) Add(author User, body string) Comment {
	s.added++
	id := 1000 + s.added
	s.Comments = append(s.Comments, Comment{id, body, fmt.Sprintf("https://github.invalid/comment/%d", id), author})
	return s.Comments[len(s.Comments)-1]
}

// Refuse answers with an error in the API's form.
func Refuse(w http.ResponseWriter, status int, message string) {
	reply(w, status, map[string]string{"message": message})
}

func reply(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value)
}

func (s *State) serve(w http.ResponseWriter, r *http.Request, routes http.Handler) {
	switch {
	case r.Header.Get("Authorization") != "Bearer "+Token:
		Refuse(w, http.StatusUnauthorized, "Bad credentials")
	case s.ReadOnly && r.Method != http.MethodGet:
		Refuse(w, http.StatusForbidden, "Resource not accessible by integration")
	case s.Intercept != nil:
		s.Intercept(w, r, routes)
	default:
		routes.ServeHTTP(w, r)
	}
}

func (s *State) routes() http.Handler {
	mux := http.NewServeMux()
	comments := fmt.Sprintf("%s/issues/%d/comments", repoPath, PullNumber)
	mux.HandleFunc("GET "+comments, s.listComments)
	mux.HandleFunc("POST "+comments, s.writeComment)
	mux.HandleFunc("PATCH "+repoPath+"/issues/comments/{id}", s.writeComment)
	mux.HandleFunc("DELETE "+repoPath+"/issues/comments/{id}", func(w http.ResponseWriter, r *http.Request) {
		s.Comments = slices.DeleteFunc(s.Comments, func(c Comment) bool { return strconv.Itoa(c.ID) == r.PathValue("id") })
		w.WriteHeader(http.StatusNoContent)
	})
	mux.HandleFunc("POST /api/graphql", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, map[string]any{"data": map[string]User{"viewer": s.Self}})
	})
	mux.HandleFunc("GET "+repoPath+"/pulls", s.findPulls)
	mux.HandleFunc("GET "+repoPath+"/commits/{sha}/pulls", s.findPulls)
	mux.HandleFunc(fmt.Sprintf("GET %s/pulls/%d", repoPath, PullNumber), func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, s.pull())
	})
	mux.HandleFunc("GET "+repoPath+"/git/{object...}", func(w http.ResponseWriter, r *http.Request) {
		if object, ok := s.Objects[r.PathValue("object")]; ok {
			reply(w, http.StatusOK, object)
			return
		}
		Refuse(w, http.StatusNotFound, "Not Found")
	})
	mux.HandleFunc("GET "+apiPath+"/user", func(w http.ResponseWriter, _ *http.Request) {
		if s.Self.Type == "Bot" {
			Refuse(w, http.StatusForbidden, "Resource not accessible by integration")
			return
		}
		reply(w, http.StatusOK, s.Self)
	})
	return mux
}

func (s *State) pull() map[string]any {
	labels := []map[string]string{}
	for _, name := range s.Labels {
		labels = append(labels, map[string]string{"name": name})
	}
	return map[string]any{
		"number": PullNumber, "state": "open", "labels": labels,
		"head": map[string]string{"sha": s.Head}, "base": map[string]string{"sha": s.Base},
	}
}

func (s *State) findPulls(w http.ResponseWriter, r *http.Request) {
	if s.Listed != nil {
		replyPage(w, r, s.Listed)
		return
	}
	pulls := []any{}
	if r.PathValue("sha") != "" || r.FormValue("head") == s.Branch {
		pulls = append(pulls, s.pull())
	}
	reply(w, http.StatusOK, pulls)
}

func (s *State) listComments(w http.ResponseWriter, r *http.Request) { replyPage(w, r, s.Comments) }

func replyPage[T any](w http.ResponseWriter, r *http.Request, items []T) {
	page, _ := strconv.Atoi(r.FormValue("page"))
	page = max(page, 1)
	start, end := min((page-1)*pageSize, len(items)), min(page*pageSize, len(items))
	if end < len(items) {
		w.Header().Add("Link", fmt.Sprintf(`<http://%s%s?page=%d>; rel="next"`, r.Host, r.URL.Path, page+1))
	}
	reply(w, http.StatusOK, append([]T{}, items[start:end]...))
}

func (s *State) writeComment(w http.ResponseWriter, r *http.Request) {
	var sent Comment
	if err := json.NewDecoder(r.Body).Decode(&sent); err != nil || len(sent.Body) > 65536 {
		Refuse(w, http.StatusUnprocessableEntity, "Validation Failed")
		return
	}
	if r.Method == http.MethodPost {
		reply(w, http.StatusCreated, s.Add(s.Self, sent.Body))
		return
	}
	for i, comment := range s.Comments {
		if strconv.Itoa(comment.ID) == r.PathValue("id") {
			s.Comments[i].Body = sent.Body
			reply(w, http.StatusOK, s.Comments[i])
			return
		}
	}
	Refuse(w, http.StatusNotFound, "Not Found")
}
