package config

// Command is one of the program's commands or, joined with |, a set of them.
type Command uint

// The commands. Judge is the main job, and Save is `baseline`.
const (
	Judge Command = 1 << iota
	Run
	Inspect
	Save
	Calibrate
	Comment
	HistoryAdd
	HistoryImport
	HistoryShow
	Record
	Init

	verdictCommands   = Judge | Run
	comparingCommands = verdictCommands | Save | Calibrate       // Save compares new runs with the stored ones
	traceCommands     = comparingCommands | Inspect | HistoryAdd // these read traces
	recordCommands    = Record | Init                            // Init passes its flags on to the workflow's Record
	historyCommands   = HistoryAdd | HistoryImport | HistoryShow
)

// Group is the heading that the help lists a flag under.
type Group string

// The groups.
const (
	Measuring Group = "Measuring"
	Saving    Group = "Saving"
	Input     Group = "Input"
	Verdict   Group = "Verdict"
	Reports   Group = "Reports"
	GitHub    Group = "GitHub"
)

// Groups lists the groups in the order of the help.
var Groups = []Group{Measuring, Saving, Input, Verdict, Reports, GitHub}

// Setting describes one flag and, unless it is FlagOnly, the config key of the same name.
type Setting struct {
	Name     string
	Arg      string // what its value looks like; empty for a switch
	Default  string // as a user would write it; empty for none
	Help     string
	Commands Command // the commands that take it; the others ignore it in the config
	Group    Group
	CommonIn Command // the commands whose help lists it first, among the flags that most people need
	Repeated bool    // it may be given more than once
	FlagOnly bool

	writes bool // the value is a path that will be written to
	set    func(s *Settings, text string) error
}

// For returns the settings that at least one of the commands takes, in the order of Table.
func For(commands Command) []Setting {
	var settings []Setting
	for _, setting := range Table {
		if setting.Commands&commands != 0 {
			settings = append(settings, setting)
		}
	}
	return settings
}
