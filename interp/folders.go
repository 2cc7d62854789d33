package interp

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/merun-rules/merun/interp/internal/load"
	"github.com/spf13/afero"
)

// Folders returns a read-only view of the disk that takes ordinary paths, and refuses those that lead
// out of the given folders, by "..", by an absolute path or by a symbolic link.
func Folders(folders ...string) afero.Fs {
	confined := confinedFs{Fs: afero.NewReadOnlyFs(afero.NewMemMapFs())}
	for _, folder := range folders {
		if whole, err := filepath.Abs(folder); err == nil {
			confined.folders = append(confined.folders, whole)
		}
	}
	return confined
}

// confinedFs leaves every change to an empty file system that refuses it.
type confinedFs struct {
	afero.Fs
	folders []string
}

// within tries an operation under each folder that holds a path.
func (c confinedFs) within(name string, operation func(root *os.Root, name string) error) error {
	whole, err := filepath.Abs(name)
	if err != nil {
		return err
	}
	for _, folder := range c.folders {
		inside, err := filepath.Rel(folder, whole)
		if err != nil || !filepath.IsLocal(inside) {
			continue
		}
		root, err := os.OpenRoot(folder)
		if err != nil {
			return err
		}
		err = operation(root, inside)
		_ = root.Close()
		// An error that is not the system's own is os.Root's refusal of a link that leads out.
		if errno := syscall.Errno(0); err == nil || errors.As(err, &errno) {
			return err
		}
	}
	return &fs.PathError{Op: "open", Path: name, Err: load.ErrOutside}
}

func (c confinedFs) Stat(name string) (info fs.FileInfo, err error) {
	err = c.within(name, func(root *os.Root, name string) error {
		info, err = root.Stat(name)
		return err
	})
	return info, err
}

func (c confinedFs) Open(name string) (afero.File, error) {
	var file *os.File
	err := c.within(name, func(root *os.Root, name string) (err error) {
		file, err = root.Open(name)
		return err
	})
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (c confinedFs) OpenFile(name string, flag int, perm fs.FileMode) (afero.File, error) {
	if flag == os.O_RDONLY {
		return c.Open(name)
	}
	return c.Fs.OpenFile(name, flag, perm)
}
