// Package progress shows how far a slow job has got.
//
// On a terminal, a Display keeps redrawing one line, and erases it at the end. Anywhere else it
// prints a plain line for each step. Write errors are ignored, because the verdict matters more.
package progress

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// Display is the place where progress is shown.
type Display struct {
	Out   io.Writer
	Width int // the terminal's columns, or 0 for plain lines
}

// Println prints a line that stays.
func (d Display) Println(text string) { fmt.Fprintln(d.Out, text) }

// Step shows text until done is called. On a terminal it adds the elapsed time, which it redraws
// only once a second so as not to disturb a measurement.
func (d Display) Step(text string) (done func()) {
	if d.Width == 0 {
		d.Println(text)
		return func() {}
	}
	start := time.Now()
	return d.redraw(0, time.Second, func() string { return fmt.Sprintf("%s (%s)", text, time.Since(start).Round(time.Second)) })
}

// redraw draws an ASCII line after the delay, and again at every interval, until stop erases it.
// It uses no escape sequences, which old Windows consoles would print.
func (d Display) redraw(delay, interval time.Duration, line func() string) (stop func()) {
	widest := 0
	draw := func() {
		text := line()
		text = text[:min(len(text), d.Width-1)] // a line that wraps cannot be redrawn
		widest = max(widest, len(text))
		fmt.Fprintf(d.Out, "\r%-*s", widest, text)
	}
	if delay == 0 {
		draw()
		delay = interval
	}
	stopping := make(chan struct{})
	var drawer sync.WaitGroup
	drawer.Go(func() {
		for wait := delay; ; wait = interval {
			select {
			case <-time.After(wait):
				draw()
			case <-stopping:
				return
			}
		}
	})
	return func() {
		close(stopping)
		drawer.Wait()
		if widest > 0 {
			fmt.Fprintf(d.Out, "\r%*s\r", widest, "")
		}
	}
}
