package bench

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"stategraph/internal/testkit/must"
)

// Memory and CPU time come from /proc, so only Linux tells them.

// The fields of a process's status.
const (
	residentNow  = "VmRSS"
	residentPeak = "VmHWM"
)

// memoryMB is the memory of one process, without its children.
func memoryMB(pid int, field string) float64 {
	status := must.Get(os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)))
	return must.Get(strconv.ParseFloat(string(regexp.MustCompile(field + `:\s*(\d+)`).FindSubmatch(status)[1]), 64)) * 1024 / 1e6
}

// cpuTime is what a process and all its descendants have used, whether they have ended or not.
func cpuTime(pid int) time.Duration {
	const tick = 10 * time.Millisecond
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0 // It has just ended.
	}
	var total time.Duration
	// After the name come the state and ten numbers; then the user and system times, its own and its ended children's.
	for _, field := range strings.Fields(string(stat[strings.LastIndex(string(stat), ")")+1:]))[11:15] {
		total += time.Duration(must.Get(strconv.Atoi(field))) * tick
	}
	for _, thread := range must.Get(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))) {
		children, _ := os.ReadFile(thread)
		for child := range strings.FieldsSeq(string(children)) {
			total += cpuTime(must.Get(strconv.Atoi(child)))
		}
	}
	return total
}

// diskMB is the blocks that a directory takes, as du counts them. What vanishes meanwhile is left out.
func diskMB(dir string) float64 {
	const block = 512
	var bytes int64
	must.Do(filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		var stat syscall.Stat_t
		if syscall.Lstat(path, &stat) == nil {
			bytes += stat.Blocks * block
		}
		return nil
	}))
	return float64(bytes) / 1e6
}

// peakDiskMB measures a directory over and over while work runs, which slows that down.
func peakDiskMB(dir string, work func()) float64 {
	done, peak := make(chan struct{}), make(chan float64, 1)
	go func() {
		for most := 0.0; ; {
			most = max(most, diskMB(dir))
			select {
			case <-done:
				peak <- most
				return
			default:
			}
		}
	}()
	func() {
		defer close(done)
		work()
	}()
	return <-peak
}
