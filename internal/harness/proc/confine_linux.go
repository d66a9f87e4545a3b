package proc

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/landlock-lsm/go-landlock/landlock"
	landlockcalls "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// isolate starts a keeper as the first process of new namespaces, as the same
// user, and with the rights to set them up.
func isolate(attributes *syscall.SysProcAttr) {
	attributes.Cloneflags = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWNET | unix.CLONE_NEWIPC | unix.CLONE_NEWUTS
	attributes.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_DAC_OVERRIDE}
	attributes.UidMappings, attributes.GidMappings = sameIDs("uid_map", os.Geteuid()), sameIDs("gid_map", os.Getegid())
}

// sameIDs maps our own id to itself, or for root every id, since root reads everyone's files.
func sameIDs(file string, own int) (ids []syscall.SysProcIDMap) {
	if os.Geteuid() != 0 {
		return []syscall.SysProcIDMap{{ContainerID: own, HostID: own, Size: 1}}
	}
	known, _ := os.ReadFile("/proc/self/" + file)
	for line := range strings.Lines(string(known)) {
		var first, outside, size int
		if _, err := fmt.Sscan(line, &first, &outside, &size); err == nil {
			ids = append(ids, syscall.SysProcIDMap{ContainerID: first, HostID: first, Size: size})
		}
	}
	return ids
}

// enter confines an isolated keeper. The mounts keep files as they are. Landlock
// adds devices and pipes, and keeps the mounts from being undone.
func (c *Confinement) enter() error {
	if version, err := landlockcalls.LandlockGetABIVersion(); err != nil || version < 2 {
		return errors.New("the kernel has no Landlock of version 2 or later")
	}
	// Ids go on from ours outside, so that a program which prints its own is still seen to vary.
	if id, err := os.Readlink("/proc/self"); err == nil {
		_ = os.WriteFile("/proc/sys/kernel/ns_last_pid", []byte(id), 0)
	}
	writable, err := c.mount()
	if err != nil {
		return fmt.Errorf("mounting in a user namespace: %w", err)
	}
	return errors.Join(
		raiseLoopback(),
		unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0),
		landlock.V9.BestEffort().RestrictPaths(
			landlock.RODirs("/"),
			landlock.RWDirs(writable...).WithRefer().WithResolveUnix(),
			landlock.RWFiles("/dev/null", "/dev/zero", "/dev/full").WithIoctlDev().IgnoreIfMissing(),
		),
	)
}

// mount returns the folders that can be written to. One with other mounts below
// it cannot be overlaid, and stays read-only.
func (c *Confinement) mount() (writable []string, err error) {
	// Each folder is opened before a mount can cover it.
	held := map[string]int{}
	overlaid := slices.Compact(slices.Sorted(slices.Values(c.Overlaid)))
	for _, dir := range overlaid {
		held[dir], _ = unix.Open(dir, unix.O_PATH|unix.O_CLOEXEC, 0)
	}
	own := make([]int, len(c.Own))
	for i, dir := range c.Own {
		if own[i], err = unix.OpenTree(unix.AT_FDCWD, dir, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC); err != nil {
			return nil, err
		}
	}
	readOnly := unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY, Propagation: unix.MS_PRIVATE}
	if err := errors.Join(
		unix.MountSetattr(unix.AT_FDCWD, "/", unix.AT_RECURSIVE, &readOnly),
		unix.Mount("proc", "/proc", "proc", unix.MS_RDONLY|unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""),
		// The overlays keep their changes in memory, in a folder that the first own one then covers.
		unix.Mount("tmpfs", c.Own[0], "tmpfs", 0, "size=25%"),
		os.Chdir(c.Own[0]),
	); err != nil {
		return nil, err
	}
	for i, dir := range overlaid {
		upper, work := "upper"+strconv.Itoa(i), "work"+strconv.Itoa(i)
		options := fmt.Sprintf("userxattr,lowerdir=/proc/self/fd/%d,upperdir=%s,workdir=%s", held[dir], upper, work)
		if errors.Join(os.Mkdir(upper, 0o755), os.Mkdir(work, 0o700), unix.Mount("overlay", dir, "overlay", 0, options)) == nil {
			writable = append(writable, dir)
		}
	}
	for i, dir := range c.Own {
		if err := unix.MoveMount(own[i], "", unix.AT_FDCWD, dir, unix.MOVE_MOUNT_F_EMPTY_PATH|unix.MOVE_MOUNT_T_SYMLINKS); err != nil {
			return nil, err
		}
	}
	return append(writable, c.Own...), nil
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer closeAll(socket)
	loopback, _ := unix.NewIfreq("lo") // which only a long name fails
	loopback.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback)
}
