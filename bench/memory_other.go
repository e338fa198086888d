//go:build !linux

package main

import "os"

// memory measures nothing here: the peak of a family of processes needs /proc.
type memory struct{ peak int64 }

func (*memory) watch() (stop func())    { return func() {} }
func (*memory) exited(*os.ProcessState) {}
