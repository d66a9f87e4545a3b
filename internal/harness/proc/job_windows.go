package proc

import (
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Package windows lacks these, or takes their pointers as numbers, which a moving stack would spoil.
var (
	resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")
	kernel        = windows.NewLazySystemDLL("kernel32.dll")
	memoryInfo    = kernel.NewProc("K32GetProcessMemoryInfo")
	setJob        = kernel.NewProc("SetInformationJobObject")
	queryJob      = kernel.NewProc("QueryInformationJobObject")
)

const newProcessMessage = 6 // JOB_OBJECT_MSG_NEW_PROCESS

// accounting is JOBOBJECT_BASIC_ACCOUNTING_INFORMATION. Its times are in units of 100 ns.
type accounting struct {
	user, kernel, _, _ int64
	_                  [4]uint32
}

// memoryCounters is PROCESS_MEMORY_COUNTERS.
type memoryCounters struct {
	_, _           uint32
	peakWorkingSet uintptr
	_              [7]uintptr
}

// group is the job object of a run. The system ends it with jitstress, however that ends.
type group struct {
	job, port windows.Handle
	// members has a handle for each process, since a job knows only committed memory.
	// It can be read once listening is closed.
	members   []windows.Handle
	listening chan struct{}
}

func newGroup() (g *group, err error) {
	g = &group{listening: make(chan struct{})}
	if g.port, err = windows.CreateIoCompletionPort(windows.InvalidHandle, 0, 0, 1); err != nil {
		return nil, err
	}
	go g.listen()
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	// Without the second, a crash would wait for someone to close its dialog.
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
	if g.job, err = windows.CreateJobObject(nil, nil); err == nil {
		err = setOnJob(g.job, windows.JobObjectExtendedLimitInformation, &limits)
	}
	if err == nil {
		err = setOnJob(g.job, windows.JobObjectAssociateCompletionPortInformation, &struct{ key, port windows.Handle }{g.job, g.port})
	}
	if err != nil {
		g.release()
	}
	return g, err
}

func setOnJob[Value any](job windows.Handle, class uintptr, value *Value) error {
	if ok, _, err := setJob.Call(uintptr(job), class, uintptr(unsafe.Pointer(value)), unsafe.Sizeof(*value)); ok == 0 {
		return err
	}
	return nil
}

// adopt puts a suspended process into the job, and lets it run.
func (g *group) adopt(process windows.Handle) error {
	if err := windows.AssignProcessToJobObject(g.job, process); err != nil {
		return err
	}
	if status, _, _ := resumeProcess.Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

// listen opens each new process, until a message comes that is not the job's.
func (g *group) listen() {
	defer close(g.listening)
	for {
		var message uint32
		var key, id uintptr // a job sends a process id in place of a pointer
		if windows.GetQueuedCompletionStatus(g.port, &message, &key, (**windows.Overlapped)(unsafe.Pointer(&id)), windows.INFINITE) != nil || key == 0 {
			return
		}
		if message == newProcessMessage {
			if process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.SYNCHRONIZE, false, uint32(id)); err == nil {
				g.members = append(g.members, process)
			}
		}
	}
}

func (g *group) stopListening() {
	_ = windows.PostQueuedCompletionStatus(g.port, 0, 0, nil)
	<-g.listening
}

func (g *group) kill() { _ = windows.TerminateJobObject(g.job, 1) }

// endAtExit has nothing to do, since a job outlives its first process.
func (g *group) endAtExit() {}

// usage ends what the run left behind, and measures all its processes.
func (g *group) usage(leader *os.ProcessState) (cpu time.Duration, maxRSS int64) {
	const patience = 5000 // milliseconds
	g.kill()
	g.stopListening()
	for _, process := range g.members {
		_, _ = windows.WaitForSingleObject(process, patience) // until then, it holds the run's files
		var memory memoryCounters
		_, _, _ = memoryInfo.Call(uintptr(process), uintptr(unsafe.Pointer(&memory)), unsafe.Sizeof(memory))
		maxRSS = max(maxRSS, int64(memory.peakWorkingSet))
	}
	var total accounting
	_, _, _ = queryJob.Call(uintptr(g.job), windows.JobObjectBasicAccountingInformation, uintptr(unsafe.Pointer(&total)), unsafe.Sizeof(total), 0)
	// Wine's jobs count no time.
	return max(time.Duration(total.user+total.kernel)*100, leader.UserTime()+leader.SystemTime()), maxRSS
}

func (g *group) release() {
	g.stopListening()
	for _, handle := range append(g.members, g.job, g.port) {
		_ = windows.CloseHandle(handle)
	}
}
