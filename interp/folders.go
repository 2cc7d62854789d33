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
// out of the given folders, by "..", by an absolute path or by a symbolic link. A file given in place
// of a folder may be read too, but nothing beside it.
func Folders(folders ...string) afero.Fs {
	confined := confinedFs{Fs: afero.NewReadOnlyFs(afero.NewMemMapFs())}
	for _, folder := range folders {
		if whole, err := realPath(folder); err == nil {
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

// within runs an operation under the folder that holds a path. Links are followed first, since os.Root
// refuses one that is absolute or leads to another of the folders. It still stops one that changes meanwhile.
func (c confinedFs) within(name string, operation func(root *os.Root, name string) error) error {
	whole, err := realPath(name)
	if err != nil {
		return err
	}
	for _, folder := range c.folders {
		inside, err := filepath.Rel(folder, whole)
		if err != nil || !filepath.IsLocal(inside) {
			continue
		}
		if info, err := os.Stat(folder); inside == "." && err == nil && !info.IsDir() {
			folder, inside = filepath.Split(folder)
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

// realPath gives the absolute path that a name leads to, whether or not anything is there, so that
// "outside" never gives away which files exist.
func realPath(name string) (string, error) {
	const longestPath, mostLinks = 4096, 40
	if !filepath.IsAbs(name) {
		here, err := os.Getwd()
		if err != nil {
			return "", err
		}
		name = filepath.Join(followLinks(here, new(mostLinks)), name)
	}
	if len(name) > longestPath {
		return name, nil
	}
	return followLinks(filepath.Clean(name), new(mostLinks)), nil
}

func followLinks(path string, linksLeft *int) string {
	if found, err := filepath.EvalSymlinks(path); err == nil {
		return found
	}
	folder := filepath.Dir(path)
	if folder == path {
		return path
	}
	folder = followLinks(folder, linksLeft)
	path = filepath.Join(folder, filepath.Base(path))
	target, err := os.Readlink(path)
	if err != nil || *linksLeft == 0 {
		return path
	}
	*linksLeft--
	if !filepath.IsAbs(target) {
		target = filepath.Join(folder, target)
	}
	return followLinks(filepath.Clean(target), linksLeft)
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
