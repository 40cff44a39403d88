package measure

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// OutReference is how the shell spells the value of OutVariable.
const OutReference = "%" + OutVariable + "%"

// shellCommand writes the command line itself, because os/exec escapes quotes with backslashes,
// which cmd.exe does not understand. With /s it removes the outer pair of quotes and leaves the
// rest as typed; /d skips the machine's AutoRun commands.
func shellCommand(line string) *exec.Cmd {
	shell := cmp.Or(os.Getenv("ComSpec"), filepath.Join(os.Getenv("SystemRoot"), "System32", "cmd.exe"))
	cmd := exec.Command(shell)
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `"` + shell + `" /d /s /c "` + line + `"`}
	return cmd
}

// tree is the processes of one command: a job object, which kills them even if we are killed.
type tree struct{ job windows.Handle }

// startTree starts the shell suspended, so that it cannot start a child before it is in the job.
// The shell gets a process group of its own, so that Ctrl-C reaches only us.
func startTree(cmd *exec.Cmd) (*tree, error) {
	job, err := newJob()
	if err != nil {
		return nil, fmt.Errorf("creating a job object: %w", err)
	}
	cmd.SysProcAttr.CreationFlags = windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, windows.CloseHandle(job))
	}
	if err := adopt(job, uint32(cmd.Process.Pid)); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return nil, errors.Join(fmt.Errorf("putting the shell in a job object: %w", err), windows.CloseHandle(job))
	}
	return &tree{job: job}, nil
}

func newJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return 0, errors.Join(err, windows.CloseHandle(job))
	}
	return job, nil
}

// adopt puts a suspended process in the job and lets it run.
func adopt(job windows.Handle, id uint32) error {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, id)
	if err != nil {
		return err
	}
	defer windows.Close(process)
	if err := windows.AssignProcessToJobObject(job, process); err != nil {
		return err
	}
	// os/exec closes the handle of the first thread, so it has to be looked up.
	threads, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPTHREAD, 0)
	if err != nil {
		return err
	}
	defer windows.Close(threads)
	entry := windows.ThreadEntry32{Size: uint32(unsafe.Sizeof(windows.ThreadEntry32{}))}
	for err = windows.Thread32First(threads, &entry); err == nil; err = windows.Thread32Next(threads, &entry) {
		if entry.OwnerProcessID == id {
			return resume(entry.ThreadID)
		}
	}
	return err
}

func resume(id uint32) error {
	thread, err := windows.OpenThread(windows.THREAD_SUSPEND_RESUME, false, id)
	if err != nil {
		return err
	}
	defer windows.Close(thread)
	_, err = windows.ResumeThread(thread)
	return err
}

// stop kills every process in the job, and waits briefly for them to exit. Until they have exited,
// their files can be neither moved nor removed.
func (t *tree) stop() {
	_ = windows.TerminateJobObject(t.job, 1) // if this fails, closing the job kills them
	for deadline := time.Now().Add(2 * time.Second); time.Now().Before(deadline) && t.active() > 0; {
		time.Sleep(20 * time.Millisecond)
	}
}

// release kills what is left of the command.
func (t *tree) release() {
	t.stop()
	_ = windows.CloseHandle(t.job)
}

// active counts the job's live processes. It returns 0 if the query fails.
func (t *tree) active() uint32 {
	var accounts struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		_      [4]int64
		_, _   uint32
		active uint32
		_      uint32
	}
	_ = windows.QueryInformationJobObject(t.job, windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&accounts)), uint32(unsafe.Sizeof(accounts)), nil)
	return accounts.active
}
