package config

import (
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/output"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// reportSettings derives --format and the flags such as --json FILE from output.Formats. In the
// config these names refer to the gate's reports, so the other commands take them only as flags.
func reportSettings() []Setting {
	inspections := slice.Where(output.Formats, func(f output.Format) bool { return f.Inspection != nil })
	calibrations := slice.Where(output.Formats, func(f output.Format) bool { return f.Calibration != nil })
	histories := slice.Where(output.Formats, func(f output.Format) bool { return f.History != nil })
	show := Setting{Commands: HistoryShow, Group: Reports, CommonIn: HistoryShow, FlagOnly: true}
	gate := Setting{Commands: verdictCommands, Group: Reports}
	inspect := Setting{Commands: Inspect, Group: Reports, CommonIn: Inspect, FlagOnly: true}
	calibrate := Setting{Commands: Calibrate, Group: Reports, CommonIn: Calibrate, FlagOnly: true}
	return slices.Concat(
		[]Setting{formatSetting(gate, output.Formats, "", "the format to print; by default text on a terminal, otherwise markdown")},
		fileSettings(gate, output.Formats, "report"),
		[]Setting{formatSetting(inspect, inspections, output.Text, "the format to print")},
		fileSettings(inspect, inspections, "summary"),
		[]Setting{formatSetting(calibrate, calibrations, output.Text, "the format to print")},
		[]Setting{formatSetting(show, histories, output.Text, "the format to print")},
		fileSettings(show, histories, "history"),
	)
}

// formatSetting completes setting as --format, with the formats as its choices.
func formatSetting(setting Setting, formats []output.Format, byDefault, help string) Setting {
	names := slice.Map(formats, func(f output.Format) string { return f.Name })
	setting.Name, setting.Arg, setting.Default, setting.Help = "format", strings.Join(names, "|"), byDefault, help
	setting.set = store(oneOf(names...), func(s *Settings) *string { return &s.Format })
	return setting
}

// fileSettings completes a copy of setting as --NAME FILE for each format that has such a flag.
func fileSettings(setting Setting, formats []output.Format, noun string) []Setting {
	withFlag := slice.Where(formats, func(f output.Format) bool { return f.Title != "" })
	return slice.Map(withFlag, func(format output.Format) Setting {
		file := setting
		file.Name, file.Arg, file.writes = format.Name, "FILE", true
		file.Help = "also write the " + format.Title + " " + noun + " to this file"
		if format.Name == output.HTML {
			file.CommonIn = file.Commands
		}
		file.set = func(s *Settings, path string) error {
			s.ReportFiles[format.Name] = path
			return nil
		}
		return file
	})
}
