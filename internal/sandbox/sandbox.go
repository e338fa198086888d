// Package sandbox has the kernel hold a process to reading its evidence and
// writing its case folder, so that even a fault in a parser cannot do more.
package sandbox
