// Package report renders a comparison, an inspection or a calibration. It decides nothing: every
// verdict, level and figure comes from the result.
//
// The text and markdown reports are made in three steps:
//
//  1. groups.go assigns each row to the section that shows it, for each case (cases.go), and
//     topic.go chooses what the headline is about.
//  2. outline*.go arrange the sections as a document (document.go) of paragraphs, lists, tables and
//     folds. Their sentences come from wording_*.go, which the JUnit and HTML reports use too.
//  3. text.go or markdown.go writes the document.
//
// So both reports say the same, and only the last step has to escape untrusted text.
//
// Each output format has its own file, with a function like func(io.Writer, *result.Result) error:
// text.go, markdown.go, json.go and junit.go. The HTML report is in package html.
package report
